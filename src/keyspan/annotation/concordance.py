"""Where every form stands in the corpus, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.document import Document, Field, Span, batches
from keyspan.text.analyser import Analyser
from keyspan.text.language import Kind
from keyspan.text.matching import PhraseIndex, Text


@dataclass(frozen=True)
class Mentions:
    """Sorted by form, then by place. `start` and `stop` count the corpus's tokens."""

    numbers: dict[str, int]
    form: Ints
    start: Ints
    stop: Ints

    def rows(self, form: str) -> range:
        return range(*np.searchsorted(self.form, np.add(self.numbers[form], (0, 1))))


class Concordance:
    """The tokens of all documents in a row."""

    def __init__(self, documents: Sequence[Document], analyser: Analyser) -> None:
        self.documents, self._analyser = documents, analyser
        parts, done = [], 0
        for batch in batches(documents or [Document("")]):
            tokens = analyser.tokens(batch)
            places = (
                one.astype(np.int32) for one in (tokens.document + done, tokens.start, tokens.end)
            )
            parts.append((*places, tokens.kind, *Text.of(tokens)))
            done += len(batch)
        self.document, self.start, self.end, kind, *text = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self._text = Text(*text)
        self.content: Bools = kind == Kind.WORD

    def span(self, start: int, stop: int) -> Span:
        field: Field = "title" if self._text.in_title[start] else "text"
        return Span(field, int(self.start[start]), int(self.end[stop - 1]))

    def mentions(self, forms: Sequence[str]) -> Mentions:
        """As in `extract --vocabulary`, an unlisted spelling goes to a form with its stems."""
        form, start, stop = PhraseIndex(forms, self._analyser).find(self._text)
        order = np.lexsort((start, form))
        numbers = {text: number for number, text in enumerate(forms)}
        return Mentions(numbers, form[order], start[order], stop[order])
