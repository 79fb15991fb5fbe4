"""The tokens of all documents in a row, in which forms are sought."""

from collections.abc import Sequence

import numpy as np

from keyspan.arrays import Bools, Ints, is_among
from keyspan.document import Document, Field, Span, batches
from keyspan.pipeline.denial import denials
from keyspan.text.analyser import Analyser
from keyspan.text.folding import form_of
from keyspan.text.kinds import Kind
from keyspan.text.matching import PhraseIndex
from keyspan.text.mentions import Mentions
from keyspan.text.term_text import TermText
from keyspan.workbench.incoming import place_of

_FEW_FORMS = 200
_JOINERS = np.array([form_of(mark) for mark in "&/+"])


class Concordance:
    """Arrays have an item for each token."""

    def __init__(
        self, documents: Sequence[Document], analyser: Analyser, columns: Sequence[str]
    ) -> None:
        analyser = Analyser(analyser.language, splits_compounds=True)
        self.documents, self.analyser = documents, analyser
        parts, done = [], 0
        for batch in batches(documents or [Document("")]):
            tokens = analyser.tokens(batch)
            places = (tokens.document + done, tokens.start, tokens.end, tokens.initial)
            kind = np.where(is_among(tokens.form, _JOINERS), Kind.CONJUNCTION.value, tokens.kind)
            narrow = (column.astype(np.int32) for column in places)
            parts.append((*narrow, kind, denials(tokens), *TermText.of(tokens)))
            done += len(batch)
        self.document, self.start, self.end, self._initial, self.kind, self.denials, *text = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self.text, self._initial = TermText(*text), np.minimum(self._initial, 128).astype(np.uint8)
        self.content: Bools = self.kind == Kind.WORD
        is_bracket = (self.kind == Kind.OPENING) | (self.kind == Kind.CLOSING)
        self.clause: Ints = np.cumsum((self.kind >= Kind.COMMA) & ~is_bracket, dtype=np.int32)
        # Whether a type that is tied to the column counts at each token.
        self.in_column = {name: self._in_column(name) for name in columns if len(columns) > 1}

    def span(self, start: int, stop: int) -> Span:
        field: Field = "title" if self.text.in_title[start] else "text"
        return Span(field, int(self.start[start]), int(self.end[stop - 1]))

    def mentions(self, forms: Sequence[str]) -> Mentions:
        """Return the forms' mentions. An unlisted spelling goes to the first form of its term."""
        starts = None
        if len(forms) <= _FEW_FORMS:  # however a form is spaced, its first letter stays
            tokens = self.analyser.tokens(list(map(Document, forms)))
            initials = np.unique(
                tokens.initial[np.searchsorted(tokens.field, 2 * np.arange(len(forms)) + 1) + 1]
            )
            if initials.max(initial=0) < 128:  # but "α" is also written "alpha"
                is_wanted = np.isin(np.arange(129), [*initials, 128])
                starts = np.flatnonzero(is_wanted.take(self._initial))
        found = PhraseIndex(forms, self.analyser).find(self.text, starts)
        return Mentions(*(column.astype(np.int32) for column in found))

    def _in_column(self, name: str) -> Bools:
        """Everywhere, in a document that lacks the column."""
        places = [
            (place_of(document, name) or (0, 0))
            if name in document.fields
            else (0, len(document.text))
            for document in self.documents
        ]
        start, end = np.array(places, np.int32).reshape(-1, 2)[self.document].T
        is_title = np.array(
            [
                document.fields.get(name, document.title) == document.title
                for document in self.documents
            ]
        )
        in_text = (self.start >= start) & (self.end <= end)
        return np.where(self.text.in_title, is_title[self.document], in_text)
