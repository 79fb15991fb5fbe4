"""What a file's cells tell of its order of dates and its decimal mark."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from keyspan.errors import InputError, option
from keyspan.readers.cells.amounts import DECIMAL_MARKS, is_amount, read_amount
from keyspan.readers.cells.dates import DATE_ORDERS, holds_dates, is_dotted, read_date
from keyspan.readers.cells.values import LONGEST_CELL, CellCounts, mostly, names_an_identifier

_STRAY_SHARE = 0.05  # of the cells that tell; so few against the rest are typing errors
_DOLLARS_OR_POUNDS = re.compile(r"[-(]?[$£] ?\d+,\d{3}\)?")
_ROUND_THOUSANDS = re.compile(r"\d+([.,])\d\d0(?!\d)")
# By the option's name: what is in doubt, and the values that settle it.
_QUESTIONS = {
    "dates": ("the day or the month comes first", DATE_ORDERS),
    "decimal": ("the mark sets off decimals or thousands", DECIMAL_MARKS),
}


@dataclass
class Evidence:
    """The cells of one file that can be read only one way, and those that can be read two ways."""

    option: str  # "dates" or "decimal"
    votes: Counter[str] = field(default_factory=Counter)
    # From cells that could be read two ways, but are by custom meant in one, as 01.02.2025 is.
    customs: Counter[str] = field(default_factory=Counter)
    ambiguous: dict[str, str] = field(default_factory=dict)  # each such cell, with its column

    @property
    def majority(self) -> str:
        """The convention that most of the telling cells follow, or "" if there is none."""
        ranked = (self.votes or self.customs).most_common()
        is_tied = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
        return ranked[0][0] if ranked and not is_tied else ""

    def convention(self, given: str = "") -> str:
        """Return the file's convention, or "" if neither its cells nor the `given` one tell it.

        Cells that all agree overrule `given`, which is meant for the files that need it.
        """
        if given and len(self.votes) != 1:
            return given
        dissent = self.votes.total() - self.votes[self.majority]
        is_mixed = dissent > max(1, _STRAY_SHARE * self.votes.total())
        return "" if is_mixed and self.ambiguous else self.majority

    def required_convention(self, given: str, source: str) -> str:
        """Return the convention, and refuse the file if some cell needs one that is unknown."""
        convention = self.convention(given)
        if self.ambiguous and not convention:
            raise self.refusal(source)
        return convention

    def refusal(self, source: str) -> InputError:
        """Return the error for a file whose ambiguous cells cannot be read."""
        question, values = _QUESTIONS[self.option]
        cell, column = next(iter(self.ambiguous.items()))
        cause = "its other cells are written both ways" if self.votes else "no other cell tells"
        choices = " or ".join(option(self.option, value) for value in values)
        return InputError(
            f"{source}, column {column!r}: cannot tell whether {question} in {cell!r}, as "
            f"{cause}. Give {choices}."
        )


def written_cells(records: Iterable[Mapping[str, object]]) -> dict[str, Counter[str]]:
    """Count each column's filled cells of text. A spreadsheet's own values need no convention."""
    columns: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for column, cell in record.items():
            if isinstance(cell, str) and (text := cell.strip()):
                columns[column][text[: LONGEST_CELL + 1]] += 1
    return columns


def date_evidence(columns: Mapping[str, CellCounts]) -> Evidence:
    """Weigh the order of day and month in all of a file's columns of dates."""
    evidence = Evidence("dates")
    for column, cells in columns.items():
        if not holds_dates(column, cells):
            continue
        for cell, count in cells.items():
            day_first, month_first = (read_date(cell, order) for order in DATE_ORDERS)
            if day_first == month_first:
                continue
            if day_first and month_first:
                evidence.ambiguous.setdefault(cell, column)
                if is_dotted(cell):
                    evidence.customs["dmy"] += count
            else:
                evidence.votes["dmy" if day_first else "mdy"] += count
    return evidence


def decimal_evidence(columns: Mapping[str, CellCounts]) -> Evidence:
    """Weigh the decimal mark in all of a file's columns of amounts."""
    evidence = Evidence("decimal")
    for column, cells in columns.items():
        if names_an_identifier(column) or not mostly(cells, is_amount):
            continue
        has_whole_numbers = any(cell.isdecimal() and 0 < int(cell) < 1000 for cell in cells)
        for cell, count in cells.items():
            with_point, with_comma = (read_amount(cell, mark) for mark in DECIMAL_MARKS)
            if with_point == with_comma:
                continue
            if with_point is None or with_comma is None:
                evidence.votes["," if with_point is None else "."] += count
            elif _DOLLARS_OR_POUNDS.fullmatch(cell):
                evidence.customs["."] += count
            elif has_whole_numbers and (match := _ROUND_THOUSANDS.search(cell)):
                # Whoever writes 950 without decimals would write 1.2 and not 1.200.
                evidence.customs["," if match[1] == "." else "."] += count
            else:
                evidence.ambiguous.setdefault(cell, column)
    return evidence
