"""A whole noun phrase goes before its pieces.

Labels alone do not teach this: authors often give one word of a compound, and a work order's
labels part it. The constants were chosen on the validation sets and their titles.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from keyspan.arrays import Floats
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import Scorer

_NO_NOUN = 1.0  # in log odds, as are the others
_LONG_TERM = 2.5  # for each word past four
_LONE_PIECE = 2.0
_PIECE = 1.1
_WHOLE = 0.5


@dataclass(frozen=True)
class CompoundPrior(Scorer):
    def reads(self) -> Collection[str]:
        return (
            SCORE,
            "once_a_noun",
            "cuts_noun_phrase",
            "noun_phrase",
            "grammatical",
            "note_words",
        )

    def score(self, batch: Batch) -> Floats:
        candidates, cut = batch.candidates, batch["cuts_noun_phrase"]
        is_word = candidates.size == 1
        in_prose = -_NO_NOUN * (1 - batch["once_a_noun"])
        in_prose *= batch.tokens.cased[candidates.document]  # without case it errs too often
        # Long labels are so rare that the trees prefer any piece, even of a term that is repeated.
        words = candidates.size - candidates.word_sum(batch.tokens.joined)
        extra_words = np.maximum(words - 4, 0) * np.minimum((candidates.count - 1) / 2, 1)
        in_prose += _LONG_TERM * extra_words * batch["grammatical"] * (1 - cut)
        # A short text has no room for both, and no repetition to tell which is meant.
        in_note = np.where(
            is_word, -_LONE_PIECE * cut, _WHOLE * batch["noun_phrase"] * (1 - cut) - _PIECE * cut
        )
        in_note *= 2 * (1 - np.nan_to_num(batch["note_words"]))  # the tagger is surer of a title
        return batch.score + np.where(candidates.in_note, in_note, in_prose)
