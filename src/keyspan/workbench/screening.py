"""Rows of a table that are no records of their own: totals, and earlier rows of a repeated id."""

import re
from collections.abc import Sequence
from math import isclose

from keyspan.document import Document
from keyspan.errors import option
from keyspan.readers.cells.amounts import DECIMAL_MARKS, is_amount, read_amount
from keyspan.readers.cells.values import text_of
from keyspan.workbench.ids import can_be_ids, repeats

Screened = tuple[list[Document], list[str]]  # the records, and what to say of the others

_TOTAL = re.compile(
    r"(?i)\W*(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum|result|summe|gesamt\w*|totaal|totale"
    r"|razem|итого|合计|合計)(?: (?:for|of) .{1,40}| \w+)?\W*|.{1,40} (?:sub)?total:?"
)
_EXAMPLES = 3


def without_totals(documents: Sequence[Document]) -> Screened:
    """Leave out the rows that hold only amounts, and "Total" or the sum of the other rows."""
    totals = {row for row, document in enumerate(documents) if _is_labelled_total(document)}
    if len(documents) > 2 and _sums(documents[-1], documents[:-1]):
        totals.add(len(documents) - 1)
    if not totals or len(totals) == len(documents):
        return list(documents), []
    note = f"{_counted(len(totals), 'row')} of totals left out: {shown(documents[min(totals)])}."
    return [document for row, document in enumerate(documents) if row not in totals], [note]


def without_repeated_ids(documents: Sequence[Document], column: str | None) -> Screened:
    """Keep the last row of each id, as a later file's row would update an earlier one's."""
    ids = [text_of(document.fields.get(column or "")) for document in documents]
    if not repeats(ids):
        return list(documents), []
    if not can_be_ids(ids):
        note = (
            f"{repeats(ids):,} cells of {column!r} repeat others, so every row counts and none is "
            f"an update. If another column is the id, name it with {option('id_field')}."
        )
        return list(documents), [note]
    last = {id: row for row, id in enumerate(ids)}
    repeated = dict.fromkeys(id for row, id in enumerate(ids) if id and last[id] != row)
    note = (
        f"{_counted(len(repeated), 'id')} in more than one row, such as "
        f"{', '.join(list(repeated)[:_EXAMPLES])}. Only the last row of each counts. To count "
        f"them all, give {option('ignore_ids')}."
    )
    return [documents[row] for row, id in enumerate(ids) if not id or last[id] == row], [note]


def shown(document: Document) -> str:
    return " · ".join(filter(None, map(text_of, document.fields.values() or [document.text])))[:200]


def _is_labelled_total(document: Document) -> bool:
    text = document.text.strip()
    if len(text) > 60 or (text and not _TOTAL.fullmatch(text) and not is_amount(text)):
        return False
    cells = list(filter(None, map(text_of, document.fields.values())))
    words = [cell for cell in cells if not is_amount(cell)]
    # "101, Total loss, 500" is a record: the label of a total comes first.
    return len(words) == 1 < len(cells) and bool(_TOTAL.fullmatch(cells[0]))


def _sums(last: Document, others: Sequence[Document]) -> bool:
    cells = {name: cell for name, cell in last.fields.items() if text_of(cell)}
    if last.text.strip() or last.title.strip() or not all(map(is_amount, cells.values())):
        return False
    return any(
        isclose(total, sum(read_amount(row.fields.get(name), mark) or 0 for row in others))
        for name, cell in cells.items()
        for mark in DECIMAL_MARKS
        if (total := read_amount(cell, mark))
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
