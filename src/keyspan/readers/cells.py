"""Amounts and dates in a table's cells, each read by the conventions of its own file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from math import isfinite

from keyspan.document import Document
from keyspan.readers.records import is_missing

DECIMALS, DATE_ORDERS = (".", ","), ("dmy", "mdy")
_LONGEST = 60  # characters of an amount or a date
_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹]|kr\.?"
    r"|AUD|BRL|CAD|CHF|CLP|CNY|DKK|EUR|GBP|IDR|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR)"
)
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-−+])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-−(])?"
    rf"(?P<digits>[\d.,'’\s]*\d)\s*(?P<after>{_CURRENCY})?(?P<close>[-)])?"
)
_DIGITS = {
    point: re.compile(
        rf"(?:\d{{0,15}}|[1-9]\d{{0,2}}(?:[{group}'’\s]\d{{2,3}}){{0,4}}[{group}'’\s]\d{{3}})"
        rf"(?:[{point}]\d+)?"
    )
    for point, group in (".,", ",.")
}
_TIME = r"(?:[T ,]+\d\d?[:.]\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})([-/.])(\d\d?)\2(\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}")
_NAMED = re.compile(
    r"(?:(?P<day>\d\d?)[-. ]*(?P<month>[a-z]{3,9})|(?P<month2>[a-z]{3,9})\.? (?P<day2>\d\d?))"
    rf"[-., ]+(?P<year>\d{{4}}|\d\d){_TIME}",
    re.IGNORECASE,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_SAME_CURRENCY = {"€": "EUR", "£": "GBP", "₹": "INR"}


def text_of(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if is_missing(cell) else str(cell).strip()


def amount(cell: object, decimal: str) -> float | None:
    """A spreadsheet's own number needs no convention."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell) if abs(cell) < 1e300 and isfinite(cell) else None
    text = text_of(cell)
    match = _AMOUNT.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or not _DIGITS[decimal].fullmatch(match["digits"]):
        return None
    if ("(" in text) != (")" in text):
        return None
    digits = re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".")
    is_negative = match["sign"] in ("-", "−") or match["inner"] or match["close"]
    return -float(digits) if is_negative else float(digits)


def currency(cell: object) -> str:
    """Empty if the cell names none, or only one of the many that share a sign."""
    match = _AMOUNT.fullmatch(cell.strip()[:_LONGEST]) if isinstance(cell, str) else None
    named = (match["before"] or match["after"] or "") if match else ""
    return named if named.isalpha() and named.isupper() else _SAME_CURRENCY.get(named, "")


def day(cell: object, order: str) -> str | None:
    """As YYYY-MM-DD. Without an `order`, only a date that can mean one day is read."""
    text = text_of(cell)[:_LONGEST]
    if match := _YEAR_FIRST.fullmatch(text):
        return _iso(match[1], match[3], match[4])
    if match := _YEAR_LAST.fullmatch(text):
        days = {
            "dmy": _iso(match[4], match[3], match[1]),
            "mdy": _iso(match[4], match[1], match[3]),
        }
        return days[order] if order else days["dmy"] if days["dmy"] == days["mdy"] else None
    if match := _NAMED.fullmatch(text):
        month = (match["month"] or match["month2"])[:3].lower()
        number = _MONTHS.index(month) + 1 if month in _MONTHS else 0
        return _iso(match["year"], str(number), match["day"] or match["day2"])
    return None


def looks_like_a_date(cell: object) -> bool:
    return any(day(cell, order) for order in DATE_ORDERS)


def guess_conventions(
    documents: Sequence[Document], decimal: str = ".", dates: str = ""
) -> tuple[str, str]:
    """By the majority of the cells that can be read only one way; the given ones if none can."""
    cells = Counter(
        cell
        for document in documents
        for cell in document.fields.values()
        if isinstance(cell, str) and len(cell) <= _LONGEST and cell[-1:] and not cell.isdigit()
    )
    votes: Counter[str] = Counter()
    for cell, times in cells.items():
        if any(map(str.isdigit, cell)):
            amounts = [one for one in DECIMALS if amount(cell, one) is not None]
            orders = [one for one in DATE_ORDERS if day(cell, one)]
            for ways in (amounts, orders):
                votes.update({ways[0]: times} if len(ways) == 1 else {})
            if len(orders) == 2 and re.match(r"\d\d?\.", cell):  # nobody writes the month first so
                votes["dmy"] += times
    return _winner(votes, DECIMALS, decimal), _winner(votes, DATE_ORDERS, dates)


def _winner(votes: Counter[str], ways: Iterable[str], otherwise: str) -> str:
    first, second = ways
    return otherwise if votes[first] == votes[second] else max(ways, key=votes.__getitem__)


def _iso(year: str, month: str, day: str) -> str | None:
    century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000  # as POSIX has it
    try:
        return date(century + int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
