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
from keyspan.readers.cells.dates import (
    DATE_ORDERS,
    Period,
    far_from_the_rest,
    holds_dates,
    is_date,
    read_date,
)
from keyspan.readers.cells.values import mostly
from keyspan.text.same_term import spelled_alike
from keyspan.themes.by_field import Cell

_MOST_MONTHS = 36
_MOST_GROUPS = 30
_MOST_UNREAD = 0.05  # of a file's dates: more would bend the trends
_OTHERS = "(others)"
_MOST_VAGUE = 0.05  # of the dates: more of only a year make the periods years
# A plain "2003" may as well be a code.
_NAMES_A_YEAR = re.compile(r"FY ?(?:19|20)\d\d|(?:19|20)\d\d[-/–](?:\d\d){1,2}$")


@dataclass(frozen=True)
class Division:
    names: list[str]  # of periods, also those between that have no document
    of_document: Ints  # -1 where the cell is empty, cannot be read, or is a date far from the rest
    in_time: bool
    far_dates: int = 0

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
    if _are_dates(counts, {cell.column for cell in cells if cell.text}, bool(dates)):
        return _into_periods(cells, evidence, dates)
    usual = spelled_alike(counts)
    labels = [usual.get(cell.text, "") for cell in cells]
    largest = dict(Counter(filter(None, labels)).most_common(_MOST_GROUPS))
    labels = [label if label in largest or not label else _OTHERS for label in labels]
    names = sorted(set(labels) - {""}, key=str.casefold)
    return Division(names, _numbered(labels, names), in_time=False)


def _numbered(labels: Sequence[str], names: Sequence[str]) -> Ints:
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers.get(label, -1) for label in labels])


def _are_dates(counts: Mapping[str, int], columns: set[str], has_order: bool) -> bool:
    """Tell dates from groups. Whoever gives an order of dates says that plain numbers are dates."""
    numbered = {text: count for text, count in counts.items() if _has_digit(text)}
    return (
        any(holds_dates(column, counts) for column in columns)
        or mostly(counts, lambda text: is_date(text) and (has_order or _NAMES_A_YEAR.match(text)))
        # "n.d." and "unknown" may be the most, and are still no groups beside dates.
        or (len(numbered) > 1 and any(holds_dates(column, numbered) for column in columns))
    )


def _into_periods(cells: Sequence[Cell], evidence: Mapping[str, Evidence], dates: str) -> Division:
    """Divide by date, and refuse if an order of dates that is unknown would change a period."""
    orders = {source: evidence[source].convention(dates) for source in evidence}
    read = cache(read_date)
    periods, other_periods = (
        [read(cell.text, orders[cell.source] or assumed) for cell in cells]
        for assumed in DATE_ORDERS
    )
    division, other_division = _by_period(periods), _by_period(other_periods)
    if division.names != other_division.names or any(
        division.of_document != other_division.of_document
    ):
        for cell, period, other in zip(cells, periods, other_periods, strict=True):
            if period and other and period != other:
                raise evidence[cell.source].refusal(cell.source)
    _check_read(cells, periods)
    return division


def _by_period(periods: Sequence[Period | None]) -> Division:
    """Divide by month or quarter over up to three years, and otherwise by year."""
    counts = Counter(period for period in periods if period)
    far = far_from_the_rest(counts)
    known = Counter({period: count for period, count in counts.items() if period not in far})
    if not known:
        return Division([], np.full(len(periods), -1), in_time=True)

    def is_exact_to(unit: str) -> bool:
        vague = sum(count for period, count in known.items() if not period.name(unit))
        return vague <= _MOST_VAGUE * known.total()

    months = [period.months for period in known]
    units = ("month", "quarter") if max(months) - min(months) < _MOST_MONTHS else ()
    unit = next(filter(is_exact_to, units), "year")
    months = [period.months for period in known if period.name(unit)]
    every_month = (divmod(month, 12) for month in range(min(months), max(months) + 1))
    names = [*dict.fromkeys(Period(y, m // 3 + 1, m + 1).name(unit) for y, m in every_month)]
    labels = [period.name(unit) if period and period not in far else "" for period in periods]
    return Division(names, _numbered(labels, names), True, counts.total() - known.total())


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
