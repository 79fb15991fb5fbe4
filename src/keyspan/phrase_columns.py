"""A batch's keyphrases as columns, from which a writer can work without an object for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import Self, TypeVar

from keyspan.document import Field, Keyphrase, Span, mutable

Record = TypeVar("Record", Span, Keyphrase)


@dataclass(frozen=True)
class PhraseColumns:
    """Present phrases. Iterating gives each document's list of them."""

    rows: list[slice]  # of each document
    phrase: list[str]
    score: list[float]
    selected: list[bool]
    spans: list[slice]  # into the next three
    span_field: list[Field]
    span_start: list[int]
    span_end: list[int]
    amended: dict[int, Keyphrase] = field(default_factory=dict)  # rows that have more to them

    def __iter__(self) -> Iterator[list[Keyphrase]]:
        spans = tuple(_built(Span, self.span_field, self.span_start, self.span_end))
        own_spans = map(spans.__getitem__, self.spans)
        found = _built(Keyphrase, self.phrase, self.score, repeat(True), self.selected, own_spans)
        for row, keyphrase in self.amended.items():
            found[row] = keyphrase
        return map(found.__getitem__, self.rows)

    def keyphrase(self, row: int) -> Keyphrase:
        if row in self.amended:
            return self.amended[row]
        own = self.spans[row]
        spans = map(Span, self.span_field[own], self.span_start[own], self.span_end[own])
        return Keyphrase(self.phrase[row], self.score[row], True, self.selected[row], tuple(spans))

    def amend(self, document: int, keyphrases: Sequence[Keyphrase]) -> None:
        """Give a document other phrases, and no more than it had."""
        first = self.rows[document].start
        self.amended.update(enumerate(keyphrases, first))
        self.rows[document] = slice(first, first + len(keyphrases))

    def of_documents(self, documents: Iterable[int]) -> Self:
        return replace(self, rows=list(map(self.rows.__getitem__, documents)))


Lists = list[list[Keyphrase]]  # for each document
Found = Lists | PhraseColumns


def _built(kind: type[Record], *columns: Iterable[object]) -> list[Record]:
    frozen: type = kind
    records = list(map(mutable(frozen), *columns))
    for one in records:
        one.__class__ = kind
    return records
