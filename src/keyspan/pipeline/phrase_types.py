"""A type for each candidate, such as item, problem or action, from a linear model of its words."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, Hashes, Strings
from keyspan.corpus.table import Table, short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Part
from keyspan.text.candidates import Candidates
from keyspan.text.tagger import tag_probabilities


@dataclass(frozen=True)
class PhraseTypes(Part):
    names: Strings
    weights: Table  # for each cue, thousandths of log odds for each type

    def apply(self, batch: Batch) -> Batch:
        return replace(batch, types=cache(lambda: self.of(batch.candidates)))

    def of(self, candidates: Candidates) -> list[str]:
        return list(map(str, self.names[self.log_odds(candidates).argmax(axis=0)]))

    def log_odds(self, candidates: Candidates) -> Floats:
        """Shape (types, candidates)."""
        return np.sum([self.weights[keys] for keys in cues(candidates)], axis=0) / 1000

    def to_arrays(self) -> dict[str, Array]:
        return {"names": self.names, "cues": self.weights.keys, "weights": self.weights.counts}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(arrays["names"], Table(arrays["cues"], arrays["weights"]))


def cues(candidates: Candidates) -> list[Hashes]:
    """Each has the shape (candidates,)."""
    tokens, head, tail = candidates.tokens, candidates.head, candidates.tail
    tag = tag_probabilities(tokens).argmax(axis=0)
    opens, closes = tokens.position[head] == 0, ~tokens.is_word[tail + 1]
    shape = 4 * np.minimum(candidates.size, 3) + 2 * opens + closes
    found: tuple[Array, ...] = (
        *(candidates.key, tokens.key[head], tokens.key[tail], tokens.form[tail]),
        *(tokens.suffix[head], tokens.suffix[tail], tokens.form[head - 1], tokens.form[tail + 1]),
        *(tag[head], tag[tail], shape, tokens.kind[head]),
    )
    return [short_keys(keys, salt) for salt, keys in enumerate(found)]
