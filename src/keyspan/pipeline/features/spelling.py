"""A candidate's length, capitals, digits and hyphens."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Case, Kind

_CAPITALS = "its capital letters"
_MARKS = "its stop words, digits and hyphens"


class Spelling(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "size": wording.LENGTH,
        "letters": wording.LENGTH,
        "shortest_word": wording.LENGTH,
        "last_word_letters": wording.LENGTH,
        "stop_words": _MARKS,
        "digits": _MARKS,
        "hyphens": _MARKS,
        "capitalised": _CAPITALS,
        "acronyms": _CAPITALS,
    }

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        tokens, start, last = candidates.tokens, candidates.start, candidates.stop - 1
        cased = tokens.cased[candidates.document]
        telling = ~tokens.in_title[start] & (tokens.kind[start - 1] < Kind.FULL_STOP)
        capitals = (tokens.case[start] != Case.LOWER) & (tokens.case[last] != Case.LOWER)
        told = candidates.total(telling)
        letters = tokens.length
        return {
            "size": candidates.size,
            "letters": candidates.word_sum(letters),
            "shortest_word": candidates.word_least(letters),
            "last_word_letters": letters[candidates.tail],
            "stop_words": candidates.word_sum(tokens.kind > Kind.NUMBER),
            "digits": candidates.word_sum(tokens.has_digit),
            "hyphens": candidates.word_sum(tokens.joined),
            "capitalised": np.where(
                cased & (told > 0), candidates.total(capitals & telling) / np.maximum(told, 1), -1
            ),
            "acronyms": np.where(cased, candidates.word_sum(tokens.case >= Case.MIXED), -1),
        }
