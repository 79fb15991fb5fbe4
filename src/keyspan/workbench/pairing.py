"""Pairing a file's rows with the records that a project has: by their cells, or by their ids."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Literal

from keyspan.document import Document
from keyspan.readers.cells.amounts import read_amount
from keyspan.readers.cells.dates import read_date
from keyspan.readers.cells.values import text_of
from keyspan.text.folding import fold
from keyspan.workbench.records import Import
from keyspan.workbench.tables import Table, column_key, column_like, column_names, id_key

_CODE = re.compile(r"0\d+")  # which is no amount

KeyOf = Callable[[Document], Hashable]


class Pairing:
    """`numbers` has a record's number for each row that is paired so far, by the row's place."""

    def __init__(self, rows: Sequence[Document], record: Import, earlier: Sequence[Table]) -> None:
        """`earlier` has the project's imports, those to prefer first."""
        self._rows, self._record, self._earlier = rows, record, earlier
        self.numbers: dict[int, int] = {}

    def pairs(self, by: Literal["cells", "id"], ignored: Collection[str] = ()) -> dict[int, int]:
        """Return further pairs. Like records pair off in order.

        Args:
            ignored: Columns not to compare. With any, the case of the others does not count.
        """
        found: dict[int, int] = {}
        passed = set(self.numbers.values())  # an older import's version of a record is out of date
        for source, entries in self._earlier:
            free = [
                row
                for row in range(len(self._rows))
                if row not in self.numbers and row not in found
            ]
            if not free:
                break
            theirs, ours = (
                self._by_cells(source, entries, ignored) if by == "cells" else self._by_id(source)
            )
            waiting: dict[Hashable, deque[int]] = defaultdict(deque)
            for number, document in entries.items():
                if number not in passed and (key := theirs(document)):
                    waiting[key].append(number)
            passed |= entries.keys()
            for row in free if waiting else ():
                if own := waiting.get(ours(self._rows[row])):
                    found[row] = own.popleft()
        return found

    def _by_cells(
        self, source: Import, entries: Mapping[int, Document], ignored: Collection[str]
    ) -> tuple[KeyOf, KeyOf]:
        """Only the columns that both files have are compared."""
        shared = _keys(column_names(self._rows)) & _keys(column_names(entries.values()))
        texts = _keys(self._record.options.get("text_field") or ())
        how = (shared - _keys(ignored), bool(texts) and texts <= shared, bool(ignored))
        return _content(source, *how), _content(self._record, *how)

    def _by_id(self, source: Import) -> tuple[KeyOf, KeyOf]:
        """An import that had no id column is looked up in the one that this file has."""
        column = self._record.options.get("id_field")
        return _id(column, source.options.get("id_field")), _id(column)


def are_alike(first: Document, second: Document, id_column: str) -> bool:
    """Tell whether two rows have one text, or half of their other cells in common."""
    cells = {column_key(name): text_of(cell) for name, cell in first.fields.items()}
    same = [
        cells[column_key(name)] == text_of(cell)
        for name, cell in second.fields.items()
        if column_key(name) in cells and column_key(name) != column_key(id_column)
    ]
    return first.text == second.text or 2 * sum(same) >= len(same) > 0


def _keys(names: Iterable[str]) -> set[str]:
    return set(map(column_key, names))


def _content(source: Import, names: set[str], has_text: bool, in_any_case: bool) -> KeyOf:
    """Return what a record's cells mean. `has_text` tells whether its text is among them."""

    @cache
    def meaning(cell: object) -> object:
        text = " ".join(text_of(cell).split())
        number = None if _CODE.fullmatch(text) else read_amount(cell, source.decimal)
        if (period := read_date(text, source.dates, numbers=False)) and period.day:
            return period
        return round(number, 6) if number is not None else fold(text) if in_any_case else text

    def content(document: Document) -> Hashable:
        own = frozenset(
            (column_key(name), meaning(cell if isinstance(cell, Hashable) else str(cell)))
            for name, cell in document.fields.items()
            if column_key(name) in names
        )
        words = () if has_text else (*document.title.split(), "", *document.text.split())
        return own, words, "" if document.fields else document.id

    return content


def _id(*columns: str | None) -> KeyOf:
    """Return a record's cell in the first of the columns that it has, or else its file's name."""

    @cache
    def column_among(names: tuple[str, ...]) -> str:
        return next(filter(None, (column_like(column, names) for column in columns)), "")

    def own_id(document: Document) -> str:
        if not document.fields:  # a line's number is no id
            return "" if document.id.rpartition(":")[2].isdigit() else document.id
        column = column_among(tuple(document.fields))
        return id_key(document.fields[column]) if column else ""

    return own_id
