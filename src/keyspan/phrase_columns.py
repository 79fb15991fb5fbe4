"""A batch's keyphrases as columns, from which a writer can work without an object for each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from typing import TYPE_CHECKING, Self, TypeVar

from keyspan.document import Keyphrase, Span, mutable

if TYPE_CHECKING:
    from keyspan.arrays import Bools, Floats, Ints

Record = TypeVar("Record", Span, Keyphrase)

_FIELDS = ("title", "text")


@dataclass(frozen=True)
class PhraseColumns:
    """Present phrases. Iterating gives each document's list of them."""

    rows: list[slice]  # of each document
    phrase: list[str]
    score: "Floats"
    selected: "Bools"
    variant: dict[int, str]  # of the rows that have an abbreviation or a long form
    bounds: "Ints"  # row `r` has the spans `bounds[r]:bounds[r + 1]`, which the next three hold
    in_text: "Bools"
    start: "Ints"
    end: "Ints"
    amended: dict[int, Keyphrase] = field(default_factory=dict)  # rows that have more to them
    lemma: list[str] | None = None  # until postprocessing gives them

    def __iter__(self) -> Iterator[list[Keyphrase]]:
        fields = map(_FIELDS.__getitem__, self.in_text.tolist())
        spans = tuple(_built(Span, fields, self.start.tolist(), self.end.tolist()))
        own_spans = map(spans.__getitem__, slices(self.bounds))
        score, selected = self.score.tolist(), self.selected.tolist()
        found = _built(Keyphrase, self.phrase, score, repeat(True), selected, own_spans)
        for keyphrase, lemma in zip(found, self.lemma or (), strict=False):
            object.__setattr__(keyphrase, "lemma", lemma)
        for row, variant in self.variant.items():
            object.__setattr__(found[row], "variants", (variant,))
        for row, keyphrase in self.amended.items():
            found[row] = keyphrase
        return map(found.__getitem__, self.rows)

    def amend(self, document: int, keyphrases: Sequence[Keyphrase]) -> None:
        """Give a document other phrases, and no more than it had."""
        first = self.rows[document].start
        self.amended.update(enumerate(keyphrases, first))
        self.rows[document] = slice(first, first + len(keyphrases))

    def of_documents(self, documents: Iterable[int]) -> Self:
        return replace(self, rows=list(map(self.rows.__getitem__, documents)))


Lists = list[list[Keyphrase]]  # for each document
Found = Lists | PhraseColumns


def slices(bounds: "Ints") -> list[slice]:
    numbers = bounds.tolist()
    return list(map(slice, numbers, numbers[1:]))


def _built(kind: type[Record], *columns: Iterable[object]) -> list[Record]:
    frozen: type = kind
    records = list(map(mutable(frozen), *columns))
    for record in records:
        record.__class__ = kind
    return records
