"""Telling a file's new records from the known and the updated, and taking them in."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from keyspan.document import Document
from keyspan.readers.cells.amounts import read_amount
from keyspan.readers.cells.conventions import date_evidence, decimal_evidence, written_cells
from keyspan.readers.cells.dates import read_date
from keyspan.readers.cells.values import text_of
from keyspan.readers.columns import plain
from keyspan.workbench.columns import Columns
from keyspan.workbench.incoming import Incoming
from keyspan.workbench.project import Project
from keyspan.workbench.records import Change, Edits, Import, NotFoundError, Review, check_version

_SHOWN = 5


@dataclass(frozen=True)
class Plan:
    """What an import would do."""

    record: Import
    documents: dict[int, Document]  # by the number that each has, or will have
    updated: list[int]
    incoming: Incoming

    def preview(self, project: Project) -> dict[str, Any]:
        size = max(self.documents, default=0) + 1
        columns = Columns([(self.record, self.documents)], size)

        def shown(document: Document) -> str:
            return " · ".join(map(text_of, document.fields.values() or [document.text]))[:200]

        return vars(self.record) | {
            "samples": [
                (document.title or document.text)[:200]
                for document in self.incoming.documents[:_SHOWN]
            ],
            "updates": [
                [shown(project.documents[number]), shown(self.documents[number])]
                for number in self.updated[:_SHOWN]
            ],
            "columns": list(
                dict.fromkeys(n for document in self.documents.values() for n in document.fields)
            ),
            "cells": columns.faults(np.ones(size, bool)),
            "warnings": [*self.incoming.unreadable[:_SHOWN], *self.incoming.warnings[:_SHOWN]],
        }


def plan(
    project: Project, incoming: Incoming, decimal: str = "", dates: str = "", by_id: bool = True
) -> Plan:
    """A record is known if its cells mean the same, and an update if only its id is known."""
    store, given = project.store, incoming.documents
    # Imports that were taken back come last: their records are new again, but get their reviews.
    earlier = sorted(store.imports.items(), key=lambda pair: (pair[1].taken_back, -pair[0]))
    record = Import(incoming.name, incoming.options, *_conventions(incoming, decimal, dates))
    numbers: dict[int, int] = {}  # by the place in the file
    changed: set[int] = set()
    for exactly in (True, False)[: 1 + by_id]:
        passed: set[int] = set()  # an older import's version of a document is out of date
        for id, source in earlier:
            entries = {n: entry for n, entry in store.entries[id].items() if n not in passed}
            passed |= entries.keys()
            found = _matched(given, record, entries, source, numbers, exactly)
            numbers |= found
            changed |= set() if exactly else {*found.values()}
    unused = count(len(project.documents))
    documents = {
        numbers[index] if index in numbers else next(unused): document
        for index, document in enumerate(given)
    }
    held = {number for number in numbers.values() if project.held[number]}
    updated = sorted(held & changed)
    counts = (len(given) - len(held), len(updated), len(held) - len(updated))
    record = replace(record, new=counts[0], updated=counts[1], known=counts[2])
    return Plan(replace(record, unreadable=len(incoming.unreadable)), documents, updated, incoming)


def take_in(project: Project, planned: Plan) -> Change | None:
    """None if there is nothing new. A document's own keyphrases count as its review."""
    store, record = project.store, replace(planned.record, ranked=False)
    more_columns = _names(planned.documents.values()) - _names(project.documents)
    if not (record.new or record.updated or more_columns):
        return None
    id = store.add_import(replace(record, taken_back=True), planned.documents)
    reviews, reviewed = {}, project.reviews
    for number, document in planned.documents.items():
        if document.keyphrases and number not in reviewed:
            earlier = store.reviews.get(number)
            if not earlier or earlier.imported:
                reviews[number] = Review(document.keyphrases, imported=id)
    store.put({(Review, number): review for number, review in reviews.items()})
    return Change(f"Import {record.name}", {(Import, id): record})


def amend(project: Project, id: int, version: int, **changes: Any) -> Change:
    """Take an import back, restore it, or read its cells by other conventions."""
    if id not in project.store.imports:
        raise NotFoundError(f"There is no import {id}.")
    record = project.store.imports[id]
    check_version(record, version, f"The import of {record.name}")
    amended = replace(record, **changes)
    verb = "Reread"
    if amended.taken_back != record.taken_back:
        verb = "Take back" if amended.taken_back else "Restore"
    edits: Edits = {(Import, id): amended}
    return Change(f"{verb} {record.name}", edits)


def _conventions(incoming: Incoming, decimal: str, dates: str) -> tuple[str, str]:
    """Return a file's decimal mark and order of dates. The given ones serve if no cell tells."""
    columns = written_cells(document.fields for document in incoming.documents)
    for name in incoming.options.get("text_field") or ():
        columns.pop(name, None)
    return (
        decimal_evidence(columns).required_convention(decimal, incoming.name) or ".",
        date_evidence(columns).required_convention(dates, incoming.name),
    )


def _names(documents: Any) -> set[str]:
    return set(map(plain, {name for document in documents for name in document.fields}))


def _matched(
    given: Sequence[Document],
    record: Import,
    entries: Mapping[int, Document],
    source: Import,
    numbers: Mapping[int, int],
    exactly: bool,
) -> dict[int, int]:
    """The entries' numbers for some places in `given`. Like records pair off in order."""
    free = [index for index in range(len(given)) if index not in numbers]
    if not free:
        return {}
    shared, taken = _names(given) & _names(entries.values()), set(numbers.values())
    texts = {plain(name) for name in record.options.get("text_field") or ()}
    by_cells = bool(texts) and texts <= shared
    theirs, ours = (
        _content(document, shared, by_cells) if exactly else _own_id(document)
        for document in (source, record)
    )
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for number, document in entries.items():
        if number not in taken and (key := theirs(document)):
            waiting[key].append(number)
    return {
        index: own.popleft()
        for index in free
        if waiting and (own := waiting.get(ours(given[index])))
    }


def _content(source: Import, names: set[str], by_cells: bool) -> Callable[[Document], Hashable]:
    """Only the columns that both files have are compared, by what their cells mean."""

    @cache
    def meaning(cell: object) -> object:
        text = " ".join(text_of(cell).split())
        number = None if text[:1] == "0" and text.isdigit() else read_amount(cell, source.decimal)
        period = read_date(text, source.dates, numbers=False)
        return (period if period and period.day else None) or (
            text if number is None else round(number, 6)
        )

    def content(document: Document) -> Hashable:
        own = frozenset(
            (plain(name), meaning(cell if isinstance(cell, Hashable) else str(cell)))
            for name, cell in document.fields.items()
            if plain(name) in names
        )
        words = () if by_cells else (*document.title.split(), "", *document.text.split())
        return own, words, "" if document.fields else document.id

    return content


def _own_id(source: Import) -> Callable[[Document], Hashable]:
    """A row's number is no id. A file's name is."""
    column = source.options.get("id_field")

    def own_id(document: Document) -> str:
        if not document.fields:
            return "" if document.id.rpartition(":")[2].isdigit() else document.id
        named = (
            cell
            for name, cell in document.fields.items()
            if column and plain(name) == plain(column)
        )
        return document.id if text_of(next(named, "")) else ""

    return own_id
