"""Reading a date: a day, a month, a quarter or a year."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple

from keyspan.readers.cells.months import month_number
from keyspan.readers.cells.values import (
    LONGEST_CELL,
    CellCounts,
    mostly,
    names_a_time,
    names_an_identifier,
    text_of,
)

DATE_ORDERS = ("dmy", "mdy")

_OUTER_SHARE = 0.05  # of the records, at either end
_FEWEST_FOR_A_STRAY = 8
_WIDEST_GAP = 24  # months

_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)"
_SHORT_YEAR = r"(?P<year>\d{4}|\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_MONTH_NAME = r"(?P<month_name>[^\W\d_]{3,10})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_GAP = r"(?:[-/., ]*| de | of )"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(r"(?:(?<=\d)t\d\d|[ ,]+(?:at )?\d\d?(?::\d\d|\.\d\d\b| ?[ap]m)).*")
_YEAR_LAST = re.compile(
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{_SHORT_YEAR}\.?"
)
# The ways of writing that need no order of day and month. The first that gives a date counts.
_FORMS = tuple(
    map(
        re.compile,
        (
            rf"(?P<year>\d{{4}})(?P<mark>[-/.]) ?{_MONTH}(?P=mark) ?{_DAY}[./z]?",
            rf"{_YEAR} ?[年년] ?(?:{_MONTH} ?[月월] ?(?:{_DAY} ?[日일])?)?",
            rf"{_DAY}{_GAP}{_MONTH_NAME}{_GAP}{_SHORT_YEAR}",
            rf"{_MONTH_NAME}{_GAP}{_DAY}[-/., ]+{_SHORT_YEAR}",
            rf"{_YEAR}{_GAP}{_MONTH_NAME}(?:{_GAP}{_DAY})?",
            rf"{_MONTH_NAME}{_GAP}{_YEAR}",
            rf"{_MONTH_NAME}(?:-| ?['’])(?P<year>\d\d)",  # Excel's "Jan-20"
            rf"{_YEAR}[-/m]{_MONTH}/*",
            rf"{_YEAR}/(?:{_MONTH})?/(?:{_DAY})?/.*",  # RIS's, which may end in any remark
            rf"{_MONTH}[-/]{_YEAR}",
            rf"{_YEAR}[-/ ]?q(?P<quarter>[1-4])",
            rf"q(?P<quarter>[1-4])[-/ ]?{_SHORT_YEAR}",
            rf"{_YEAR}-?w(?P<week>\d\d)",
            rf"(?:fy ?|(?:spring|summer|autumn|fall|winter) ){_YEAR}",
            rf"{_YEAR}(?:[-/–](?:\d\d|\d{{4}})|[-/ ]\D*)",  # "2020-21", "2020 Jan-Feb"
        ),
    )
)
_COMPACT_DAY = re.compile(rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{6}}|\.0+)?")
# These could as well be amounts or codes.
_NUMBER_FORMS = (
    re.compile(rf"{_YEAR}(?:[.,]0)?"),
    re.compile(rf"{_YEAR}\.?(?P<month>\d\d)"),
    re.compile(rf"(?P<month>\d\d)\.{_YEAR}"),
    _COMPACT_DAY,
)
_EXCEL_DAY = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # from 1954 to 2091
_UNIX_TIME = re.compile(r"(1\d{9}|[6-9]\d{8})(?:\d{3}|\.\d+)?")  # seconds or milliseconds


class Period(NamedTuple):
    """A day, a month, a quarter or a year. What the cell does not tell is 0."""

    year: int
    quarter: int = 0
    month: int = 0
    day: int = 0

    def name(self, unit: str) -> str:
        """Name its "month", "quarter" or "year" so that names sort; "" if it is not that exact."""
        if unit == "month":
            return f"{self.year:04}-{self.month:02}" if self.month else ""
        if unit == "quarter":
            return f"{self.year:04}-Q{self.quarter}" if self.quarter else ""
        return f"{self.year:04}"

    def written(self) -> str:
        """Return it as exactly as it is known, as in 2024-12-31."""
        if self.day:
            return f"{self.name('month')}-{self.day:02}"
        return self.name("month") or self.name("quarter") or self.name("year")

    @property
    def months(self) -> int:
        """The number of its first month, counted from the year 0."""
        return 12 * self.year + (self.month - 1 if self.month else 3 * max(self.quarter - 1, 0))


def read_date(cell: object, order: str, numbers: bool = True) -> Period | None:
    """Read a cell as a date.

    Args:
        cell: A text, a number, or a date of a spreadsheet.
        order: "dmy" or "mdy". If it is "", a date that differs by the order is not read.
        numbers: Whether a plain number is a date too, as 2020, 20220105 and Excel's 45660 are.
    """
    text = _without_time(cell)
    if match := _YEAR_LAST.fullmatch(text):
        year, first, second = _full_year(match["year"]), int(match["first"]), int(match["second"])
        readings = {"dmy": _day(year, second, first), "mdy": _day(year, first, second)}
        if order:
            return readings[order]
        return readings["dmy"] if readings["dmy"] == readings["mdy"] else None
    for form in (*_FORMS, *_NUMBER_FORMS) if numbers else _FORMS:
        if (match := form.fullmatch(text)) and (period := _period(match)):
            return period
    return _counted_day(text) if numbers else None


def is_date(cell: object, numbers: bool = True) -> bool:
    """Tell whether a cell is a date in either order."""
    return any(read_date(cell, order, numbers) for order in DATE_ORDERS)


def is_dotted(cell: object) -> bool:
    """Tell whether a date is written as 01.02.2025, which nobody does with the month first."""
    match = _YEAR_LAST.fullmatch(_without_time(cell))
    return bool(match and match["mark"] == ".")


def holds_dates(column: str, cells: CellCounts) -> bool:
    """Tell whether a column holds dates. Plain numbers count only if its name says so."""
    if names_a_time(column):
        return mostly(cells, is_date)

    def is_written_as_date(cell: str) -> bool:
        period = read_date(cell, "dmy", numbers=False) or read_date(cell, "mdy", numbers=False)
        if period:
            return bool(period.quarter)  # "2000 kg" and "1800-2000" are no years
        return not is_identifier and bool(_COMPACT_DAY.fullmatch(cell)) and is_date(cell)

    is_identifier = names_an_identifier(column)
    return mostly(cells, is_written_as_date)


def far_from_the_rest(periods: Mapping[Period, int]) -> set[Period]:
    """Return the few periods that a wide gap parts from the others, as 1900 from a year of logs.

    Args:
        periods: How many records have each.
    """
    if not periods:
        return set()
    ordered = sorted(periods, key=lambda period: period.months)
    totals = list(accumulate(map(periods.__getitem__, ordered)))
    outer = int(_OUTER_SHARE * totals[-1]) or int(totals[-1] >= _FEWEST_FOR_A_STRAY)
    first, last = bisect_right(totals, outer), bisect_left(totals, totals[-1] - outer)
    widest = max(_WIDEST_GAP, 2 * (ordered[last].months - ordered[first].months))
    while first > 0 and ordered[first].months - ordered[first - 1].months <= widest:
        first -= 1
    while last + 1 < len(ordered) and ordered[last + 1].months - ordered[last].months <= widest:
        last += 1
    return {*ordered[:first], *ordered[last + 1 :]}


def time_of_day(cell: object) -> str:
    """Return what a cell has after its date, as it is written."""
    match = re.search(_TIME.pattern, text_of(cell), re.IGNORECASE)
    time = re.sub(r"(?i)^[t ,]+(?:at )?", "", match[0]) if match else ""
    return "" if time == "00:00:00" else time


def _without_time(cell: object) -> str:
    text = " ".join(text_of(cell)[:LONGEST_CELL].lower().split())
    return _TIME.sub("", _WEEKDAY.sub("", text.partition(" through ")[0]))


def _period(match: re.Match[str]) -> Period | None:
    parts = {name: text for name, text in match.groupdict().items() if text}
    year = _full_year(parts["year"])
    if "week" in parts:
        try:  # a week belongs to the month of its Thursday
            return _day(*date.fromisocalendar(year, int(parts["week"]), 4).timetuple()[:3])
        except ValueError:
            return None
    if "month" in parts:
        month = int(parts["month"])
    elif "month_name" in parts:
        month = month_number(parts["month_name"]) or 0
    else:
        return Period(year, int(parts.get("quarter", 0)))
    period = _day(year, month, int(parts.get("day", 1)))
    return period._replace(day=0) if period and "day" not in parts else period


def _counted_day(text: str) -> Period | None:
    if match := _EXCEL_DAY.fullmatch(text):
        day = date(1899, 12, 30) + timedelta(days=int(match[1]))
    elif match := _UNIX_TIME.fullmatch(text):
        day = date(1970, 1, 1) + timedelta(seconds=int(match[1]))
    else:
        return None
    return _day(day.year, day.month, day.day)


def _full_year(digits: str) -> int:
    if len(digits) > 2:
        return int(digits)
    return int(digits) + (1900 if int(digits) >= 69 else 2000)  # as POSIX has it


def _day(year: int, month: int, day: int) -> Period | None:
    try:
        date(year, month, day)
    except ValueError:
        return None
    return Period(year, (month + 2) // 3, month, day)
