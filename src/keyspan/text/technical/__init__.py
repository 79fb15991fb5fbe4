"""The analyser that reads markup, formulas, species and abbreviations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from keyspan.arrays import Bools
from keyspan.document import Document
from keyspan.text.analyser import Analyser, fields_of, read_fields, read_numbers
from keyspan.text.language import SEGMENTED, get_language
from keyspan.text.technical.abbreviations import find_abbreviations
from keyspan.text.technical.context import initial_stops, read_terms
from keyspan.text.technical.markup import as_given, marked_up_among, plain_text
from keyspan.text.technical.phrases import term_like
from keyspan.text.technical.words import TechnicalRuns
from keyspan.text.tokens import Tokens, before
from keyspan.text.words import Runs


@dataclass(frozen=True)
class TechnicalAnalyser(Analyser):
    """Version 2."""

    @property
    def runs(self) -> Runs:
        return _runs_of(self.language)

    def tokens(self, documents: Sequence[Document]) -> Tokens:
        given = fields_of(documents)
        marked_up = marked_up_among(given)
        for at, plain in marked_up.items():
            given[at] = plain.text
        records, field, start = read_fields(given, self)
        abbreviates = initial_stops(records) & (start >= 0) & (np.roll(start, -1) >= 0)
        kept = np.flatnonzero(~abbreviates)
        tokens = Tokens(documents, self, records.take(kept), field[kept], start[kept])
        tokens.bound = before(abbreviates)[kept]
        read_numbers(tokens)
        read_terms(tokens)
        if marked_up:
            as_given(marked_up, tokens.field, tokens.start, tokens.end)
        tokens.abbreviations = find_abbreviations(tokens)
        return tokens

    def phrase_like(self, tokens: Tokens) -> Bools:
        return term_like(tokens)

    def spelling(self, text: str) -> str:
        return text if text.isalnum() else " ".join(plain_text(text).split())


@cache
def _runs_of(language: str) -> Runs:
    if language in SEGMENTED:
        from keyspan.text.technical.segmented import SegmentedRuns

        return SegmentedRuns(get_language(language))
    return TechnicalRuns(get_language(language))
