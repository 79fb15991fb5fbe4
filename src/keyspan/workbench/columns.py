"""The input's other columns as groups, months and amounts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from keyspan.arrays import Bools, Floats, Ints
from keyspan.readers.cells.amounts import currency, is_amount, read_amount
from keyspan.readers.cells.dates import Period, far_from_the_rest, holds_dates, read_date
from keyspan.readers.cells.values import are_serial, mostly, names_an_identifier, text_of
from keyspan.text.same_term import spelled_alike
from keyspan.workbench.records import Import
from keyspan.workbench.tables import Table

EMPTY, UNREAD = "(empty)", "(not read)"
_LONGEST_GROUP = 100
_EXAMPLES = 3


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
        distinct = {name: index for index, name in enumerate(sorted(set(names)))}
        return Groups([*distinct], np.array([*map(distinct.get, names)])[self.of_document], in_time)


class Columns:
    """A cell comes from the last import that has its column, and is read as that import says."""

    def __init__(self, tables: Sequence[Table], count: int) -> None:
        self.groups: dict[str, Groups] = {}
        self.amounts: dict[str, Floats] = {}  # NaN where there is none
        self.unread: dict[str, Bools] = {}
        self.far: dict[str, Bools] = {}  # dates that lie far from the rest
        self.cells: dict[str, Column] = {}
        self.texts = [
            *dict.fromkeys(name for imported, _ in tables for name in _text_columns(imported))
        ]
        skipped = {*self.texts, *(imported.options.get("id_field") for imported, _ in tables)}
        names = (name for _, own in tables for document in own.values() for name in document.fields)
        for name in dict.fromkeys(names):
            if name not in skipped:
                self._add(name, _column(name, tables, count))

    def faults(self, present: Bools) -> list[dict[str, Any]]:
        """For each column with cells that could not be read: how many, and the first of them."""
        return list(self._summaries(self.unread, present))

    def far_dates(self, present: Bools) -> list[dict[str, Any]]:
        """Likewise, the dates that lie far from the rest."""
        return list(self._summaries(self.far, present))

    def _summaries(self, marks: dict[str, Bools], present: Bools) -> Iterator[dict[str, Any]]:
        for name, is_marked in marks.items():
            column = self.cells[name]
            if len(own := column.of_document[is_marked & present]):
                examples = [column.cells[index][0] for index in np.unique(own)[:_EXAMPLES]]
                shown = [text_of(example)[:_LONGEST_GROUP] for example in examples]
                yield {"column": name, "cells": len(own), "examples": shown}

    def _add(self, name: str, column: Column) -> None:
        self.cells[name] = column
        texts = [text_of(cell) for cell, _ in column.cells]
        is_filled = np.array(list(map(bool, texts)))
        uses = np.bincount(column.of_document, minlength=len(texts)) * is_filled

        is_unique = uses.max() == 1 and uses.sum() > 1
        counts: Counter[str] = Counter()
        for text, count in zip(texts, uses.tolist(), strict=True):
            counts[text] += count
        if holds_dates(name, counts):
            self._add_dates(name, column, is_filled)
            return
        if not names_an_identifier(name) and not (is_unique and are_serial(texts)):
            amounts = np.array(list(_amounts(column, uses)), float)
            if mostly(counts, is_amount):
                self.amounts[name] = amounts[column.of_document]
                self.unread[name] = (is_filled & np.isnan(amounts))[column.of_document]
        if uses.any() and not is_unique:
            usual = spelled_alike(counts)
            self.groups[name] = column.groups(
                [usual[text][:_LONGEST_GROUP] or EMPTY for text in texts]
            )

    def _add_dates(self, name: str, column: Column, is_filled: Bools) -> None:
        periods = [read_date(cell, source.dates) for cell, source in column.cells]
        is_read = np.array([period is not None for period in periods])
        self.unread[name] = (is_filled & ~is_read)[column.of_document]
        known: Counter[Period] = Counter()
        for period, count in zip(periods, np.bincount(column.of_document).tolist(), strict=False):
            known.update({period: count} if period and count else {})
        far = far_from_the_rest(known)
        self.far[name] = np.array([period in far for period in periods])[column.of_document]
        if any(period.month for period in known):
            dimensions = {f"{name} (month)": "month", f"{name} (year)": "year"}
        elif any(period.quarter for period in known):
            dimensions = {name: "quarter", f"{name} (year)": "year"}
        else:
            dimensions = {name: "year"}
        for dimension, unit in dimensions.items():
            names = [
                (period and period.name(unit)) or (UNREAD if filled else EMPTY)
                for period, filled in zip(periods, is_filled, strict=True)
            ]
            self.groups[dimension] = column.groups(names, True)


def _text_columns(source: Import) -> list[str]:
    title = source.options.get("title_field")
    return [*([title] if title else []), *(source.options.get("text_field") or ())]


def _column(name: str, tables: Sequence[Table], count: int) -> Column:
    distinct: list[tuple[object, Import]] = [(None, tables[0][0])]
    of_document = np.zeros(count, np.int32)
    for source, documents in tables:
        own = {
            number: cell if isinstance(cell, str | int | float | None) else str(cell)
            for number, document in documents.items()
            if name in document.fields
            for cell in [document.fields[name]]
        }
        codes = {
            cell: index for index, cell in enumerate(dict.fromkeys(own.values()), len(distinct))
        }
        of_document[list(own)] = list(map(codes.__getitem__, own.values()))
        distinct += [(cell, source) for cell in codes]
    return Column(distinct, of_document)


def _amounts(column: Column, uses: Ints) -> Iterator[float | None]:
    """One in another currency than most cannot be added to them."""
    currencies = [currency(cell) for cell, _ in column.cells]
    named: Counter[str] = Counter()
    for symbol, times in zip(currencies, uses.tolist(), strict=True):
        named[symbol] += times if symbol else 0
    usual = ("", named.most_common(1)[0][0])
    for (cell, source), own in zip(column.cells, currencies, strict=True):
        yield read_amount(cell, source.decimal) if own in usual else None
