"""A cell as text, and what a column's name says of its cells."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from statistics import median

LONGEST_CELL = 60  # characters of an amount or a date

# A column's distinct filled cells, each with the number of records that have it.
CellCounts = Mapping[str, int]

_NAME_WORD = re.compile(r"[A-Z]+(?![a-zà-ÿ])|[A-Z]?[^\W\d_A-Z]+")
_IDENTIFIER = re.compile(
    r"(?i)(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:id|no|nr|num|number|code|key|wo|order|ticket|asset|equipment|year|row|index)\W*$|#|^$"
)
_TIME_WORDS = frozenset(
    {
        *("date", "dates", "datetime", "timestamp", "day", "month", "period", "quarter", "when"),
        *("years", "fy", "season", "vintage", "cohort", "år", "vuosi", "yıl", "év", "annee"),
        *("year", "yr", "py", "pubyear", "pubdate", "coverdate", "startdate", "enddate"),
        *("published", "issued", "created", "opened", "closed", "reported", "raised", "logged"),
        *("completed", "resolved", "updated", "start", "started", "finish", "finished", "due"),
        *("datum", "jahr", "jaar", "fecha", "año", "ano", "anno", "année", "rok", "дата", "год"),
        *("日期", "日付", "年", "年份"),
    }
)
_QUANTITY_WORDS = frozenset(
    {
        *("cost", "costs", "amount", "total", "price", "value", "balance", "budget", "spend"),
        *("hours", "km", "miles", "mileage", "odometer", "meter", "reading", "count", "qty"),
        *("per", "to", "by", "id", "no", "number", "code"),
    }
)


def text_of(cell: object) -> str:
    """Return a cell as it was typed: the number 7.0 in a spreadsheet was a 7."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    is_missing = cell is None or (isinstance(cell, float) and cell != cell)
    return "" if is_missing else str(cell).strip()


def mostly(cells: CellCounts, fits: Callable[[str], object]) -> bool:
    """Tell whether more than half of a column's filled cells fit."""
    return 2 * sum(count for cell, count in cells.items() if fits(cell)) > sum(cells.values())


def names_an_identifier(column: str) -> bool:
    """Tell whether a column's name, such as "Order no", says that its numbers are no amounts."""
    return bool(_IDENTIFIER.search(column))


def words_of_name(column: str) -> set[str]:
    """Return the words of a column's name: "BscStartDate" has three."""
    return {word.lower() for word in _NAME_WORD.findall(column)}


def are_serial(cells: Sequence[str]) -> bool:
    """Tell whether the cells are whole numbers that lie close together, as those of records do."""
    if not all(cell.isdecimal() and len(cell) < 19 for cell in cells if cell):
        return False
    numbers = sorted(int(cell) for cell in cells if cell)
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    return len(numbers) > 2 and median(steps) <= max(1, numbers[0] / 1000)


@lru_cache(maxsize=4096)
def names_a_time(column: str) -> bool:
    """Tell whether a column's name, such as "BscStartDate", says that it holds dates or years."""
    words = words_of_name(column)
    is_time = bool(words & _TIME_WORDS) or column.lower().endswith("datum")
    return is_time and not words & _QUANTITY_WORDS
