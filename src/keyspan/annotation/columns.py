"""The input's other columns as groups, months and amounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyspan.arrays import Floats, Ints
from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.readers.records import is_missing

_LONGEST_GROUP = 100
_READABLE = 0.9  # of a column's distinct values, for it to count as dates or amounts
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.]\d\d?(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)")
_CURRENCY = re.compile(r"[\s$€£¥]")
_AMOUNT = re.compile(r"[-+]?\d{1,15}(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r",\d\d?$")


@dataclass(frozen=True)
class Groups:
    names: list[str]
    of_document: Ints
    in_time: bool = False

    def regrouped(self, names: list[str]) -> "Groups":
        distinct, group = np.unique(names, return_inverse=True)
        return Groups(distinct.tolist(), group[self.of_document], True)


class Columns:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.groups: dict[str, Groups] = {}
        self.amounts: dict[str, Floats] = {}
        for name in dict.fromkeys(name for document in documents for name in document.fields):
            values = [document.fields.get(name) for document in documents]
            if not all(value == one.text for value, one in zip(values, documents, strict=True)):
                self._add(name, ["" if is_missing(one) else str(one).strip() for one in values])

    def grouping(self, name: str) -> Groups:
        if name not in self.groups:
            raise OptionError(f"Cannot group by {name!r}. Choose from: {', '.join(self.groups)}.")
        return self.groups[name]

    def amount(self, name: str) -> Floats:
        if name not in self.amounts:
            raise OptionError(f"Cannot sum {name!r}. Choose from: {', '.join(self.amounts)}.")
        return self.amounts[name]

    def _add(self, name: str, values: list[str]) -> None:
        numbers: dict[str, int] = {}
        codes = [numbers.setdefault(value[:_LONGEST_GROUP], len(numbers)) for value in values]
        groups = Groups(list(numbers), np.array(codes))
        enough = max(_READABLE * (len(numbers) - ("" in numbers)), 1)
        months, amounts = _months(groups.names), _amounts(groups.names)
        if sum(map(bool, months)) >= enough:
            self.groups[f"{name} (month)"] = groups.regrouped(months)
            self.groups[f"{name} (year)"] = groups.regrouped([month[:4] for month in months])
        elif np.isfinite(amounts).sum() >= enough:
            self.amounts[name] = np.nan_to_num(amounts)[groups.of_document]
        self.groups[name] = groups


def _months(values: list[str]) -> list[str]:
    """Day and month are told apart by a number above 12; without one the column is no date."""
    dates = [_YEAR_LAST.match(value) for value in values]
    months = [side for side in (1, 3) if all(int(date[side]) <= 12 for date in dates if date)]

    def month(value: str, date: re.Match[str] | None) -> str:
        if first := _YEAR_FIRST.match(value):
            return f"{first[1]}-{first[2]:0>2}"
        return f"{date[4]}-{date[months[0]]:0>2}" if date and len(months) == 1 else ""

    return list(map(month, values, dates))


def _amounts(values: list[str]) -> Floats:
    bare = [_CURRENCY.sub("", value) for value in values]
    point, thousands = ",." if any(map(_DECIMAL_COMMA.search, bare)) else ".,"
    plain = (value.replace(thousands, "").replace(point, ".") for value in bare)
    return np.array([float(value) if _AMOUNT.fullmatch(value) else np.nan for value in plain])
