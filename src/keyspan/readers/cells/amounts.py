"""Reading an amount, such as "1.234,50 €" or "(500.00)"."""

import re
from math import isfinite

from keyspan.readers.cells.values import LONGEST_CELL, text_of

DECIMAL_MARKS = (".", ",")

_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥₹]|kr\.?"
    r"|AUD|BRL|CAD|CHF|CLP|CNY|DKK|EUR|GBP|IDR|INR|JPY|MXN|NOK|NZD|PLN|SEK|SGD|USD|ZAR)"
)
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-−+])?\s*(?P<before>{_CURRENCY})?\s*(?P<inner>[-−(])?"
    rf"(?P<digits>[\d.,'’\s]*\d)\s*(?P<after>{_CURRENCY})?(?P<close>[-)])?"
)
# By decimal mark: digits, perhaps in groups of thousands or of India's lakhs, and a fraction.
_DIGITS = {
    mark: re.compile(
        rf"(?:\d{{0,15}}|[1-9]\d{{0,2}}(?:[{group}'’\s]\d{{2,3}}){{0,4}}[{group}'’\s]\d{{3}})"
        rf"(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}
_CURRENCY_CODES = {"€": "EUR", "£": "GBP", "₹": "INR"}


def read_amount(cell: object, decimal: str) -> float | None:
    """Read a cell with the given decimal mark. A spreadsheet's own number needs none."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell) if abs(cell) < 1e300 and isfinite(cell) else None
    text = text_of(cell)
    match = _AMOUNT.fullmatch(text) if len(text) <= LONGEST_CELL else None
    if not match or not _DIGITS[decimal].fullmatch(match["digits"]):
        return None
    if ("(" in text) != (")" in text):
        return None
    digits = re.sub(rf"[^\d{decimal}]", "", match["digits"]).replace(",", ".")
    is_negative = match["sign"] in ("-", "−") or match["inner"] or match["close"]
    return -float(digits) if is_negative else float(digits)


def is_amount(cell: object) -> bool:
    """Tell whether a cell is an amount with either decimal mark."""
    return any(read_amount(cell, mark) is not None for mark in DECIMAL_MARKS)


def currency(cell: object) -> str:
    """Return the code of a cell's currency, or "" if it has none or only a sign that many share."""
    match = _AMOUNT.fullmatch(cell.strip()[:LONGEST_CELL]) if isinstance(cell, str) else None
    named = (match["before"] or match["after"] or "") if match else ""
    return named if named.isalpha() and named.isupper() else _CURRENCY_CODES.get(named, "")
