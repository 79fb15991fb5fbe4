"""The corpus as the accepted terms tag it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from keyspan.annotation.concordance import Concordance, Mentions
from keyspan.annotation.records import TermRecord
from keyspan.document import Span


class Tag(NamedTuple):
    name: str
    type: str | None


class Tagging:
    def __init__(self, text: Concordance, mentions: Mentions, terms: Iterable[TermRecord]) -> None:
        numbers: dict[Tag, int] = {}
        tag_of_form = np.full(len(mentions.numbers), -1, np.int32)
        for term in terms:
            if term.state == "accepted":
                number = numbers.setdefault(Tag(term.name, term.type), len(numbers))
                for form in term.forms:
                    tag_of_form[mentions.numbers[form]] = number
        tag = tag_of_form[mentions.form]
        rows = np.flatnonzero(tag >= 0)
        self.text, self.tags = text, list(numbers)
        self._tag, self._start, self._stop = tag[rows], mentions.start[rows], mentions.stop[rows]
        self._document = text.document[self._start]

    @cached_property
    def coverage(self) -> dict[str, float]:
        """The shares of the content words that lie in a tag, and of the documents with one."""
        content = self.text.content
        covered = np.zeros(len(content), bool)
        start, stop = self._start, self._stop
        while len(start):
            covered[start] = True
            longer = start + 1 < stop
            start, stop = start[longer] + 1, stop[longer]
        tagged = np.count_nonzero(np.bincount(self._document))
        return {
            "words": float((covered & content).sum() / (content.sum() or 1)),
            "documents": float(tagged / max(len(self.text.documents), 1)),
        }

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """1 where the row's document has the column's tag, also inside a longer one."""
        shape = (len(self.text.documents), len(self.tags))
        marks = sparse.csr_array((np.ones(len(self._tag)), (self._document, self._tag)), shape)
        return marks.sign()

    def of_document(self, number: int) -> list[Tag]:
        first, last = self.matrix.indptr[number : number + 2]
        return [self.tags[tag] for tag in self.matrix.indices[first:last].tolist()]

    def having(self, name: str) -> set[int]:
        named = np.array([tag.name == name for tag in self.tags], bool)
        return set(self._document[named[self._tag]].tolist())

    def longest(self, number: int | None = None) -> Iterator[tuple[int, Span, Tag]]:
        """The mentions that no longer one overlaps, in one document or all, in reading order."""
        rows = slice(None) if number is None else self._document == number
        start, stop, tag = self._start[rows], self._stop[rows], self._tag[rows]
        order = np.lexsort((start, start - stop))
        taken, kept = bytearray(len(self.text.content)), []
        for first, last, own in zip(
            *(one[order].tolist() for one in (start, stop, tag)), strict=True
        ):
            if not any(taken[first:last]):
                taken[first:last] = b"\1" * (last - first)
                kept.append((first, last, own))
        for first, last, own in sorted(kept):
            yield int(self.text.document[first]), self.text.span(first, last), self.tags[own]
