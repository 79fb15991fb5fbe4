"""Dividing a corpus into periods or groups, by one cell of each document."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from keyspan.arrays import Ints
from keyspan.errors import InputError
from keyspan.pipeline.matrices import matrix
from keyspan.readers.cells.conventions import Evidence
from keyspan.readers.cells.dates import DATE_ORDERS, Period, holds_dates, is_date, read_date
from keyspan.readers.cells.values import mostly
from keyspan.themes.by_field import Cell

_MOST_MONTHS = 36
_MOST_GROUPS = 30
_MOST_UNREAD = 0.05  # of a file's dates: more would bend the trends
_OTHERS = "(others)"
_STARTS_WITH_YEAR = re.compile(r"(?:FY ?)?(?:1[5-9]|2[01])\d\d(?!\d)")


@dataclass(frozen=True)
class Division:
    names: list[str]
    of_document: Ints  # -1 where the cell is empty or cannot be read
    in_time: bool

    @property
    def members(self) -> csr_array:
        rows = np.flatnonzero(self.of_document >= 0)
        return matrix(
            np.ones(len(rows)),
            rows,
            self.of_document[rows],
            (len(self.of_document), len(self.names)),
        )


def divide(cells: Sequence[Cell], evidence: Mapping[str, Evidence], dates: str) -> Division:
    """Divide the documents into periods if their cells are dates, and otherwise into groups.

    Args:
        cells: One for each document.
        evidence: What each file tells of its order of dates.
        dates: The order in the files that do not tell, or "".
    """
    counts = Counter(cell.text for cell in cells if cell.text)
    in_time = _are_dates(counts, {cell.column for cell in cells if cell.text}, bool(dates))
    if in_time:
        labels = _period_of_each(cells, evidence, dates)
    else:
        largest = dict(counts.most_common(_MOST_GROUPS))
        labels = [cell.text if cell.text in largest or not cell.text else _OTHERS for cell in cells]
    numbers = {name: number for number, name in enumerate(sorted(set(labels) - {""}))}
    return Division([*numbers], np.array([numbers.get(label, -1) for label in labels]), in_time)


def _are_dates(counts: Mapping[str, int], columns: set[str], has_order: bool) -> bool:
    """Tell dates from groups. Whoever gives an order of dates says that plain numbers are dates."""
    numbered = {text: count for text, count in counts.items() if _has_digit(text)}
    return (
        any(holds_dates(column, counts) for column in columns)
        or mostly(
            counts, lambda text: is_date(text) and (has_order or _STARTS_WITH_YEAR.match(text))
        )
        # "n.d." and "unknown" may be the most, and are still no groups beside dates.
        or (len(numbered) > 1 and any(holds_dates(column, numbered) for column in columns))
    )


def _period_of_each(
    cells: Sequence[Cell], evidence: Mapping[str, Evidence], dates: str
) -> list[str]:
    """Name each cell's period, and refuse if an order of dates that is unknown would change it."""
    orders = {source: evidence[source].convention(dates) for source in evidence}
    read = cache(read_date)
    periods, other_periods = (
        [read(cell.text, orders[cell.source] or assumed) for cell in cells]
        for assumed in DATE_ORDERS
    )
    labels = _named(periods)
    if labels != _named(other_periods):
        for cell, period, other in zip(cells, periods, other_periods, strict=True):
            if period and other and period != other:
                raise evidence[cell.source].refusal(cell.source)
    _check_read(cells, periods)
    return labels


def _named(periods: Sequence[Period | None]) -> list[str]:
    """Name the periods by month or quarter over up to three years, and otherwise by year."""
    known = {period for period in periods if period}
    months = [12 * period.year + (period.month or 3 * period.quarter) for period in known]
    is_short = bool(known) and max(months) - min(months) < _MOST_MONTHS
    units = ("month", "quarter") if is_short else ()
    unit = next((unit for unit in units if all(period.name(unit) for period in known)), "year")
    return [period.name(unit) if period else "" for period in periods]


def _check_read(cells: Sequence[Cell], periods: Sequence[Period | None]) -> None:
    """Refuse a file with many dates that cannot be read. "n.d." or "0" only says there is none."""
    filled = Counter(cell.source for cell in cells if cell.text)
    unread = [
        cell
        for cell, period in zip(cells, periods, strict=True)
        if not period and _has_digit(cell.text)
    ]
    for source, count in Counter(cell.source for cell in unread).items():
        if count > max(1, _MOST_UNREAD * filled[source]):
            first = next(cell for cell in unread if cell.source == source)
            raise InputError(
                f"{source}, column {first.column!r}: cannot read {count:,} of {filled[source]:,} "
                f"dates, such as {first.text!r} in record {first.record}. Write them as "
                "2024-12-31, or leave them empty."
            )


def _has_digit(text: str) -> bool:
    return any(digit in text for digit in "123456789")
