"""The order of training: which examples each step takes, and at what learning rate.

Both follow from the seed and the step's number alone, so a run resumes exactly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil
from typing import Any, Self

import numpy as np

from keyspan.document import Document
from keyspan.methods.generator.codec import Ids
from keyspan.methods.generator.examples import ExampleMaker

Pair = tuple[Ids, Ids]

_ENOUGH_STEPS = 100
_MOST_EPOCHS = 10
_BATCHES_SORTED_TOGETHER = 128


@dataclass(frozen=True)
class Plan:
    steps: int
    steps_an_epoch: int
    warmup: int
    validations: frozenset[int]  # the steps after which to validate
    options: Mapping[str, Any]

    @classmethod
    def of(cls, documents: int, options: Mapping[str, Any]) -> Self:
        def given(name: str, otherwise: int) -> int:
            return otherwise if options[name] == "auto" else options[name]

        an_epoch = ceil(documents / options["batch_size"])
        epochs = given("epochs", min(_MOST_EPOCHS, ceil(_ENOUGH_STEPS / an_epoch)))
        steps = given("steps", epochs * an_epoch)
        times = given("validations", min(max(4, steps // an_epoch), 20))
        validations = frozenset(ceil(steps * time / times) for time in range(1, times + 1))
        return cls(
            steps, an_epoch, given("warmup_steps", min(1000, steps // 10)), validations, options
        )

    def learning_rate(self, step: int) -> float:
        """A linear rise, then polynomial decay to zero. Steps count from 1."""
        if step <= self.warmup:
            return self.options["learning_rate"] * step / self.warmup
        left = (self.steps - step + 1) / (self.steps - self.warmup + 1)
        return self.options["learning_rate"] * left ** self.options["decay_power"]

    def batches(
        self, documents: Sequence[Document], examples: ExampleMaker, done: int
    ) -> Iterator[list[Pair]]:
        """Batches of examples of like length, without end, less the first `done`."""
        size, seed = self.options["batch_size"], self.options["seed"]
        for epoch in count():
            order = np.random.default_rng([seed, epoch]).permutation(len(documents))
            for first in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
                members = order[first : first + size * _BATCHES_SORTED_TOGETHER]
                starts = np.arange(0, len(members), size)
                if done < len(starts):
                    random = np.random.default_rng([seed, epoch, first + 1])
                    pairs = encoded([documents[one] for one in members], examples, random)
                    for start in random.permutation(starts)[done:]:
                        yield pairs[start : start + size]
                done = max(0, done - len(starts))


def encoded(documents: Sequence[Document], examples: ExampleMaker, random: Any) -> list[Pair]:
    """The documents' examples, shortest first."""
    pairs = map(examples.codec.pair, examples(documents, random))
    return sorted(pairs, key=lambda pair: max(map(len, pair)))


def passes(pairs: Sequence[Pair], most_tokens: int) -> list[list[Pair]]:
    """A batch in parts that fit in memory, whose gradients add up."""
    parts: list[list[Pair]] = []
    tokens = most_tokens
    for pair in pairs:
        tokens += sum(map(len, pair))
        if tokens > most_tokens:
            parts.append([])
            tokens = sum(map(len, pair))
        parts[-1].append(pair)
    return parts
