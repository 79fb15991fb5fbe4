"""The order of training: which examples each step takes, and at what learning rate.

Both follow from the seed and the step's number alone, so a run resumes exactly.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from math import ceil
from typing import Any

import numpy as np

from keyspan.document import Document
from keyspan.papers.generator.codec import Ids
from keyspan.papers.generator.examples import ExampleMaker
from keyspan.training.schedule import Schedule

Pair = tuple[Ids, Ids]

_BATCHES_SORTED_TOGETHER = 128


class Plan(Schedule):
    @cached_property
    def validations(self) -> frozenset[int]:
        """The steps after which to validate."""
        times = self.options["validations"]
        if times == "auto":
            times = min(max(4, self.steps // self.steps_an_epoch), 20)
        return frozenset(ceil(self.steps * time / times) for time in range(1, times + 1))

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
                    pairs = encoded([documents[index] for index in members], examples, random)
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
