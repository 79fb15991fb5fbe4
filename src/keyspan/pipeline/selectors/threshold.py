"""Present phrases by their probability, selected above a threshold that training set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from keyspan.arrays import Bools, Floats, Ints, probability
from keyspan.options import PROBABILITY, SWITCH, Option
from keyspan.phrase_columns import Found
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.fragments import without_fragments
from keyspan.pipeline.selectors.present import select

# Both were chosen on the validation sets.
_GRAMMATICAL = 0.3
_OVERRULES_THE_TAGGER = 0.12


@dataclass(frozen=True)
class Threshold(Selector):
    """A document's best phrase is selected even if it is below the threshold."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "threshold": PROBABILITY,
        "nested": SWITCH,
        "phrases_a_word": Option(0.6, 0.0, 1.0),
    }

    threshold: float = 0.25
    nested: int = 0  # whether a part of a keyphrase is often a keyphrase too
    phrases_a_word: float = 0.6  # the room in a note

    def select(self, batch: Batch) -> Found:
        scores = probability(batch.present_score)
        least = np.minimum(self.threshold, batch.candidates.best_in_document(scores))
        selected = scores >= least
        ranking = _ranking(batch, scores, selected)
        best = partial(
            without_fragments,
            batch.candidates,
            exempt=selected if self.nested else None,
            phrases_a_word=self.phrases_a_word,
        )
        return select(batch, scores, selected, batch.limits.present, ranking, best)


def _ranking(batch: Batch, scores: Floats, selected: Bools) -> Ints:
    """Rank the candidates, less the clauses, verbs and lone modifiers that would pad a list."""
    ranking = batch.candidates.ranking(scores)
    if "grammatical" not in batch.columns:  # the model does not use the tagger
        return ranking
    barred = ~selected & (scores < _OVERRULES_THE_TAGGER)
    barred &= batch["grammatical"][: len(scores)] < _GRAMMATICAL
    return ranking[~barred[ranking]]
