"""Present phrases by their probability, selected above a threshold that training set."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import Bools, Floats, probability
from keyspan.options import PROBABILITY, SWITCH, Option
from keyspan.phrase_columns import Found
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.fragments import without_fragments
from keyspan.pipeline.selectors.present import select

# Both were chosen on the validation sets.
_GRAMMATICAL = 0.3
_OVERRULES_THE_TAGGER = 0.12


@dataclass(frozen=True)
class Threshold(Selector):
    """A document's best phrase is selected even if it is below the threshold."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {"threshold": PROBABILITY, "nested": SWITCH}

    threshold: float = 0.25
    nested: int = 0  # whether a part of a keyphrase is often a keyphrase too

    def select(self, batch: Batch) -> Found:
        scores = probability(batch.present_score)
        least = np.minimum(self.threshold, batch.candidates.best_in_document(scores))
        selected = scores >= least
        ranked = self._ranked(batch, scores, selected)
        return select(batch, scores, selected, batch.limits.present, ranked)

    def _ranked(self, batch: Batch, scores: Floats, selected: Bools) -> Iterator[Iterator[int]]:
        return without_fragments(batch.candidates, scores, selected if self.nested else None)


@dataclass(frozen=True)
class NounPhraseThreshold(Threshold):
    """Version 2. A list is not filled up with clauses, verbs or lone modifiers."""

    def reads(self) -> Collection[str]:
        return (SCORE, "grammatical")

    def _ranked(self, batch: Batch, scores: Floats, selected: Bools) -> Iterator[Iterator[int]]:
        barred = ~selected & (scores < _OVERRULES_THE_TAGGER)
        barred &= batch["grammatical"][: len(scores)] < _GRAMMATICAL
        exempt = selected if self.nested else None
        return without_fragments(batch.candidates, scores, exempt, barred, phrases_a_word=0.6)
