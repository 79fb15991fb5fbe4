"""Corrections for documents much shorter or longer than those that a model learned from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from keyspan.arrays import Floats
from keyspan.options import SWITCH, Option
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import Scorer
from keyspan.text.candidates import NOTE_WORDS

_FAMILIAR = 20  # documents of a length that it takes to know that length
_WEIGHT_IN_A_NOTE = 0.8  # chosen on the even lines of MaintIE


@dataclass(frozen=True)
class LengthPrior(Scorer):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "longest": Option(NOTE_WORDS, 1.0, 1e9),
        "knows_notes": SWITCH,
    }

    longest: float  # words, of the documents that training saw
    knows_notes: int  # 0 in the models that part a note by a rule

    @classmethod
    def of(cls, lengths: Floats) -> Self:
        """From the words in each training document."""
        longest = np.sort(lengths)[-min(_FAMILIAR, len(lengths) // 10 + 1)]
        return cls(float(max(longest, NOTE_WORDS)), 1)

    def reads(self) -> Collection[str]:
        return (SCORE, "salience") if self.knows_notes else (SCORE, "salience", "note_form")

    def score(self, batch: Batch) -> Floats:
        scores, candidates = batch.score.copy(), batch.candidates
        excess = np.clip(np.log2(batch.tokens.lengths[candidates.document] / self.longest), 0, 1)
        if len(rows := np.flatnonzero(excess)):
            scores[rows] += excess[rows] * batch["salience"][rows]
        if not self.knows_notes and len(rows := np.flatnonzero(candidates.in_note)):
            scores[rows] = _WEIGHT_IN_A_NOTE * scores[rows] + batch["note_form"][rows]
        return scores
