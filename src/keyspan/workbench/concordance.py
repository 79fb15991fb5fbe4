"""The tokens of all documents in a row, in which forms are sought."""

from collections.abc import Sequence

import numpy as np

from keyspan.arrays import Bools
from keyspan.document import Document, Field, Span, batches
from keyspan.pipeline.denial import denials
from keyspan.text.analyser import Analyser
from keyspan.text.columns import in_column
from keyspan.text.kinds import Kind
from keyspan.text.matching import PhraseIndex
from keyspan.text.mentions import Mentions
from keyspan.text.term_text import TermText
from keyspan.workbench.layout import Layout

_FEW_FORMS = 200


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
            narrow = (column.astype(np.int32) for column in places)
            own = (*narrow, tokens.kind == Kind.WORD, denials(tokens))
            parts.append((*own, *Layout.marks(tokens), *TermText.of(tokens)))
            done += len(batch)
        self.document, self.start, self.end, initial, self.content, self.denials, *others = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self.layout = Layout.of(others[: len(Layout._fields)])
        self.text = TermText(*others[len(Layout._fields) :])
        self._initial = np.minimum(initial, 128).astype(np.uint8)
        self.content_words = np.bincount(self.document[self.content], minlength=done)  # of each
        self.columns = list(columns) if len(columns) > 1 else []  # that a type can be tied to
        self._in_column: dict[str, Bools] = {}

    def in_column(self, name: str) -> Bools:
        if name not in self._in_column:
            places = (self.document, self.text.in_title, self.start)
            self._in_column[name] = in_column(name, self.documents or [Document("")], *places)
        return self._in_column[name]

    def span(self, start: int, stop: int) -> Span:
        field: Field = "title" if self.text.in_title[start] else "text"
        return Span(field, int(self.start[start]), int(self.end[stop - 1]))

    def mentions(self, forms: Sequence[str], short_forms: Sequence[bool] = ()) -> Mentions:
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
        found = PhraseIndex(forms, self.analyser, short_forms=short_forms).find(self.text, starts)
        return Mentions(*(column.astype(np.int32) for column in found))
