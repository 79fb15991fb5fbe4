"""The documents' own cells for a table, with amounts and dates written in one way."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from keyspan.readers.cells.dates import read_date, time_of_day
from keyspan.readers.cells.values import text_of
from keyspan.workbench.columns import Columns
from keyspan.workbench.project import Project

Cells = dict[str, object]

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


class Originals:
    """`cells` has each present document's, by its number. `unread` says what they leave out."""

    def __init__(self, project: Project) -> None:
        documents, columns = project.documents, project.columns
        self.cells: dict[int, Cells] = {
            number: dict(document.fields)
            or {"id": document.id, "title": document.title, "text": document.text}
            for number in np.flatnonzero(project.present).tolist()
            for document in [documents[number]]
        }
        self.names = list(dict.fromkeys(name for own in self.cells.values() for name in own))
        self.unread: dict[int, list[str]] = {}
        for name in columns.unread:
            written = list(_rewritten(columns, name))
            for number, cell in enumerate(columns.cells[name].of_document.tolist()):
                if name in (own := self.cells.get(number, {})):
                    # A spreadsheet might read what no figure has, and so give another sum.
                    if written[cell] is None:
                        self.unread.setdefault(number, []).append(f"{name}: {text_of(own[name])}")
                    own[name] = written[cell]


def _rewritten(columns: Columns, name: str) -> Iterator[str | None]:
    """Yield each distinct cell of a column of amounts or dates, or None if it was not read."""
    column = columns.cells[name]
    amounts: Mapping[int, float] = {}
    if name in columns.amounts:
        amounts = dict(
            zip(column.of_document.tolist(), columns.amounts[name].tolist(), strict=True)
        )
    for index, (cell, source) in enumerate(column.cells):
        if not (text := text_of(cell)):
            yield ""
        elif name in columns.amounts:
            yield _as_number(text, amounts.get(index, np.nan))
        elif period := read_date(cell, source.dates):
            yield f"{period.written()} {time_of_day(cell)}".rstrip() if period.quarter else text
        else:
            yield None


def _as_number(text: str, amount: float) -> str | None:
    if np.isnan(amount):
        return None
    is_plain = _PLAIN_NUMBER.fullmatch(text) and float(text) == amount  # so "007" stays
    return text if is_plain else np.format_float_positional(amount, trim="-")
