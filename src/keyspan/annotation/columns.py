"""The input's other columns as groups, months and amounts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from keyspan.annotation.records import Import
from keyspan.arrays import Bools, Floats, Ints
from keyspan.document import Document
from keyspan.readers import cells

EMPTY, UNREAD = "(empty)", "(not read)"
_LONGEST_GROUP = 100
_EXAMPLES = 3
_IDENTIFIER = re.compile(
    r"(?i)(?:^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))"
    r"(?:id|no|nr|num|number|code|key|wo|order|ticket|asset|equipment|year|row|index)\W*$|#|^$"
)

Table = tuple[Import, Mapping[int, Document]]  # with its documents by number


class Groups(NamedTuple):
    names: list[str]
    of_document: Ints
    in_time: bool = False


@dataclass(frozen=True)
class Column:
    """Distinct cells, each with the import that it came from, and each document's cell."""

    cells: list[tuple[object, Import]]
    of_document: Ints

    def groups(self, names: Sequence[str], in_time: bool = False) -> Groups:
        distinct = {name: at for at, name in enumerate(sorted(set(names)))}
        return Groups([*distinct], np.array([*map(distinct.get, names)])[self.of_document], in_time)


class Columns:
    """A cell comes from the last import that has its column, and is read as that import says."""

    def __init__(self, tables: Sequence[Table], count: int) -> None:
        self.groups: dict[str, Groups] = {}
        self.amounts: dict[str, Floats] = {}  # NaN where there is none
        self.unread: dict[str, Bools] = {}
        self._columns: dict[str, Column] = {}
        self.texts = [*dict.fromkeys(name for one, _ in tables for name in _text_columns(one))]
        skipped = {*self.texts, *(one.options.get("id_field") for one, _ in tables)}
        names = (name for _, own in tables for one in own.values() for name in one.fields)
        for name in dict.fromkeys(names):
            if name not in skipped:
                self._add(name, _column(name, tables, count))

    def faults(self, present: Bools) -> list[dict[str, Any]]:
        """For each column with cells that could not be read: how many, and the first of them."""
        found = []
        for name, unread in self.unread.items():
            column = self._columns[name]
            if len(own := column.of_document[unread & present]):
                examples = [column.cells[at][0] for at in np.unique(own)[:_EXAMPLES]]
                shown = [cells.text_of(one)[:_LONGEST_GROUP] for one in examples]
                found.append({"column": name, "cells": len(own), "examples": shown})
        return found

    def _add(self, name: str, column: Column) -> None:
        self._columns[name] = column
        texts = [cells.text_of(cell) for cell, _ in column.cells]
        is_filled = np.array(list(map(bool, texts)))
        uses = np.bincount(column.of_document, minlength=len(texts)) * is_filled

        def mostly(flags: Sequence[bool] | Bools) -> bool:
            return bool(2 * uses[np.asarray(flags)].sum() > uses.sum())

        is_unique = uses.max() == 1 and uses.sum() > 1
        if mostly(list(map(cells.looks_like_a_date, texts))):
            days = [cells.day(cell, source.dates) for cell, source in column.cells]
            for period, size in (("month", 7), ("year", 4)):
                names = [
                    one[:size] if one else UNREAD if text else EMPTY
                    for one, text in zip(days, texts, strict=True)
                ]
                self.groups[f"{name} ({period})"] = column.groups(names, True)
            self.unread[name] = (is_filled & ~np.array(list(map(bool, days))))[column.of_document]
            return
        if not _IDENTIFIER.search(name) and not (is_unique and _are_serial(texts)):
            amounts = np.array(list(_amounts(column, uses)), float)
            either = [any(cells.amount(cell, one) is not None for one in ".,") for cell in texts]
            if mostly(either):
                self.amounts[name] = amounts[column.of_document]
                self.unread[name] = (is_filled & np.isnan(amounts))[column.of_document]
        if uses.any() and not is_unique:
            self.groups[name] = column.groups([text[:_LONGEST_GROUP] or EMPTY for text in texts])


def _text_columns(source: Import) -> list[str]:
    title = source.options.get("title_field")
    return [*([title] if title else []), *(source.options.get("text_field") or ())]


def _column(name: str, tables: Sequence[Table], count: int) -> Column:
    distinct: list[tuple[object, Import]] = [(None, tables[0][0])]
    of_document = np.zeros(count, np.int32)
    for source, documents in tables:
        own = {
            number: cell if isinstance(cell, str | int | float | None) else str(cell)
            for number, one in documents.items()
            if name in one.fields
            for cell in [one.fields[name]]
        }
        codes = {cell: at for at, cell in enumerate(dict.fromkeys(own.values()), len(distinct))}
        of_document[list(own)] = list(map(codes.__getitem__, own.values()))
        distinct += [(cell, source) for cell in codes]
    return Column(distinct, of_document)


def _are_serial(texts: Sequence[str]) -> bool:
    """Whole numbers that lie close together number the records."""
    if not all(text.isdecimal() and len(text) < 19 for text in texts if text):
        return False
    numbers = sorted(int(text) for text in texts if text)
    return len(numbers) > 2 and bool(np.median(np.diff(numbers)) <= max(1, numbers[0] / 1000))


def _amounts(column: Column, uses: Ints) -> Iterator[float | None]:
    """One in another currency than most cannot be added to them."""
    currencies = [cells.currency(cell) for cell, _ in column.cells]
    named: Counter[str] = Counter()
    for one, times in zip(currencies, uses.tolist(), strict=True):
        named[one] += times if one else 0
    usual = ("", named.most_common(1)[0][0])
    for (cell, source), own in zip(column.cells, currencies, strict=True):
        yield cells.amount(cell, source.decimal) if own in usual else None
