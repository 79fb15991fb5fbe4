"""Tables of documents, counted or summed by one or two dimensions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from keyspan.arrays import Bools, Floats, Ints, sums
from keyspan.errors import OptionError
from keyspan.workbench.dimensions import Dimension
from keyspan.workbench.project import Project

Condition = Sequence[str]  # a dimension, then the names of one of its values

_MOST_PERIODS = 360


@dataclass(frozen=True)
class Question:
    rows: str
    columns: str = ""
    amount: str = ""  # the column to sum; without one, documents are counted
    where: Sequence[Condition] = ()
    row_search: str = ""
    column_search: str = ""


def meeting(project: Project, conditions: Sequence[Condition]) -> Bools:
    found = project.present.copy()
    for name, *value in conditions:
        found &= project.dimension(name).having(value)
    return found


class Pivot:
    """A document counts once in each cell that it belongs to, and once in each total."""

    def __init__(self, project: Project, question: Question) -> None:
        self._question, self._chosen = question, meeting(project, question.where)
        self._weights, self._unread, self._lacking = self._chosen.astype(float), 0, 0
        if question.amount:
            amounts = project.columns.amounts
            if question.amount not in amounts:
                choices = ", ".join(amounts) or "none, as no column holds amounts"
                raise OptionError(f"Cannot sum {question.amount!r}. Choose from: {choices}.")
            self._weights *= np.nan_to_num(amounts[question.amount])
            self._unread = int((project.columns.unread[question.amount] & self._chosen).sum())
            self._lacking = int((np.isnan(amounts[question.amount]) & self._chosen).sum())
        self._denying = int(self._chosen[np.unique(project.tagging.denied[0])].sum())
        self._rows = project.dimension(question.rows)
        self._columns = project.dimension(question.columns) if question.columns else None

    def page(self, rows: int, columns: int) -> dict[str, Any]:
        """Where there is no room for all, the rows and columns with the largest cells are shown."""
        down, row_totals = self._values(self._rows, self._question.row_search)
        answer = {
            "documents": int(self._chosen.sum()),
            "total": _rounded(self._weights.sum()),
            "unread": self._unread,
            "lacking": self._lacking,
            "denying": self._denying,
        }
        if not self._columns:
            shown = _largest(down, row_totals[down], rows, self._rows)
            return answer | {"rows": _side(self._rows, shown, row_totals, len(down))}
        across, column_totals = self._values(self._columns, self._question.column_search)
        cells = self._cells(self._columns)[down][:, across]
        sizes = abs(cells)
        own = [
            _largest(np.arange(len(values)), _most(sizes, axis), most, dimension)
            for values, axis, most, dimension in (
                (down, 1, rows, self._rows),
                (across, 0, columns, self._columns),
            )
        ]
        return answer | {
            "rows": _side(self._rows, down[own[0]], row_totals, len(down)),
            "columns": _side(self._columns, across[own[1]], column_totals, len(across)),
            "cells": cells[own[0]][:, own[1]].toarray().round(6).tolist(),
        }

    def table(self) -> Iterator[list[str]]:
        """All of it, with a header, for a spreadsheet."""
        down, totals = self._values(self._rows, self._question.row_search)
        search = self._question.column_search
        across = self._values(self._columns, search)[0] if self._columns else down[:0]
        names = [
            ", ".join(filter(None, self._columns.names(value))) for value in across if self._columns
        ]
        yield [*self._rows.parts, self._question.amount or "documents", *names]
        cells = self._cells(self._columns)[down][:, across] if self._columns else None
        for index, row in enumerate(down):
            values = [totals[row], *(() if cells is None else cells[[index]].toarray()[0])]
            yield [
                *self._rows.names(row),
                *(f"{value:.6f}".rstrip("0").rstrip(".") for value in values),
            ]
        if self._unread:
            blanks = [""] * (len(self._rows.parts) - 1)
            yield [f"{self._unread} cells of {self._question.amount} were not read", *blanks]

    def _values(self, dimension: Dimension, search: str) -> tuple[Ints, Floats]:
        """Those that some document has, in order of time or of their totals; and all totals."""
        counts, totals = (
            sums(dimension.value, weights[dimension.document], len(dimension))
            for weights in (self._chosen, self._weights)
        )
        values = np.flatnonzero((counts > 0) & dimension.matching(search))
        if not dimension.in_time:
            values = values[np.argsort(-totals[values], kind="stable")]
        return values, totals

    def _cells(self, columns: Dimension) -> sparse.csr_array:
        weighted = columns.members.copy()
        weighted.data = self._weights[columns.document]
        return sparse.csr_array(self._rows.members.T @ weighted)


def _most(sizes: sparse.csr_array, axis: int) -> Floats:
    return (
        sizes.max(axis=axis).toarray().ravel()
        if all(sizes.shape)
        else np.zeros(sizes.shape[1 - axis])
    )


def _largest(values: Ints, sizes: Floats, most: int, dimension: Dimension) -> Ints:
    """In their given order. Of months, all or the latest."""
    if dimension.in_time:
        return values[-max(most, _MOST_PERIODS) :]
    return values[np.sort(np.argsort(-abs(sizes), kind="stable")[:most])]


def _side(dimension: Dimension, shown: Ints, totals: Floats, count: int) -> dict[str, Any]:
    return {
        "headers": list(dimension.parts),
        "names": list(map(dimension.names, shown)),
        "totals": totals[shown].round(6).tolist(),
        "count": count,
        "in_time": dimension.in_time,
    }


def _rounded(value: float) -> float:
    return round(float(value), 6)
