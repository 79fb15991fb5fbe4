"""Telling a file's new records from the known and the updated, and taking them in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from keyspan.document import Document
from keyspan.errors import option
from keyspan.readers.cells.conventions import date_evidence, decimal_evidence, written_cells
from keyspan.readers.cells.values import text_of
from keyspan.workbench.columns import Columns
from keyspan.workbench.ids import can_be_ids, find_id_column, names_the_record
from keyspan.workbench.incoming import Incoming
from keyspan.workbench.pairing import Pairing, are_alike
from keyspan.workbench.project import Project
from keyspan.workbench.records import Change, Edits, Import, NotFoundError, Review, check_version
from keyspan.workbench.screening import shown, without_repeated_ids, without_totals
from keyspan.workbench.tables import column_key, column_like, column_names, renumbered

_SHOWN = 5


@dataclass(frozen=True)
class Plan:
    """What an import would do."""

    record: Import
    documents: dict[int, Document]  # by the number that each has, or will have
    updated: list[int]
    incoming: Incoming
    notes: list[str]  # on the rows that are left out, or may be counted twice

    def preview(self, project: Project) -> dict[str, Any]:
        size = max(self.documents, default=0) + 1
        columns, every = Columns([(self.record, self.documents)], size), np.ones(size, bool)
        incoming = self.incoming
        return vars(self.record) | {
            "samples": [(row.title or row.text)[:200] for row in incoming.documents[:_SHOWN]],
            "updates": [
                [shown(project.documents[number]), shown(self.documents[number])]
                for number in self.updated[:_SHOWN]
            ],
            "columns": column_names(self.documents.values()),
            "cells": columns.faults(every),
            "far": columns.far_dates(every),
            "warnings": [*incoming.unreadable[:_SHOWN], *incoming.warnings[:_SHOWN], *self.notes],
        }


def plan(
    project: Project, incoming: Incoming, decimal: str = "", dates: str = "", by_id: bool = True
) -> Plan:
    """A record is known if its cells mean the same, and an update if only its id is known."""
    store = project.store
    rows, notes = without_totals(incoming.documents)
    record = _described(project, incoming, rows, decimal, dates)
    column = column_like(record.options.get("id_field"), column_names(rows))
    if by_id:
        rows, more = without_repeated_ids(rows, column)
        notes += more
        by_id = can_be_ids([text_of(row.fields.get(column or "")) for row in rows])
    # Imports that were taken back come last: their records are new again, but get their reviews.
    earlier = sorted(store.imports.items(), key=lambda pair: (pair[1].taken_back, -pair[0]))
    pairing = Pairing(
        rows, record, [(own, renumbered(own, store.entries[id])) for id, own in earlier]
    )
    pairing.numbers |= pairing.pairs("cells")
    changed = pairing.pairs("id") if by_id else {}
    if record.id_is_guess and not _are_updates(project, rows, changed, pairing, column or ""):
        notes.append(
            f"{len(changed):,} rows have a known {column!r} but little else in common, so they "
            f"count as new. If they are updates, name that column with {option('id_field')}."
        )
        changed = {}
    pairing.numbers |= changed
    if not column and store.imports:
        notes += _near_copies(project, rows, record, pairing)
    notes += _other_columns(project, rows)

    unused = count(len(project.documents))
    documents = {
        pairing.numbers[place] if place in pairing.numbers else next(unused): row
        for place, row in enumerate(rows)
    }
    held = {number for number in pairing.numbers.values() if project.held[number]}
    updated = sorted(held.intersection(changed.values()))
    record = replace(
        record,
        new=len(rows) - len(held),
        updated=len(updated),
        known=len(held) - len(updated),
        left_out=len(incoming.documents) - len(rows),
    )
    return Plan(record, documents, updated, incoming, notes)


def take_in(project: Project, planned: Plan) -> Change | None:
    """None if there is nothing new. A document's own keyphrases count as its review."""
    store, record = project.store, replace(planned.record, ranked=False)
    theirs, ours = project.column_names, column_names(planned.documents.values())
    more_columns = set(map(column_key, ours)) - set(map(column_key, theirs))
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


def _described(
    project: Project, incoming: Incoming, rows: Sequence[Document], decimal: str, dates: str
) -> Import:
    """Return how a file is read. The given conventions serve if no cell tells."""
    options, cells = dict(incoming.options), written_cells(row.fields for row in rows)
    texts = [*(options.get("text_field") or ()), options.get("title_field") or ""]
    for name in texts:
        cells.pop(name, None)
    is_guess = not options.get("id_field") or any(
        imported.id_is_guess and imported.options["id_field"] == options["id_field"]
        for imported in project.store.imports.values()
    )
    column = options["id_field"] = options.get("id_field") or find_id_column(rows, texts)
    return Import(
        incoming.name,
        options,
        decimal_evidence(cells).required_convention(decimal, incoming.name) or ".",
        date_evidence(cells).required_convention(dates, incoming.name),
        unreadable=len(incoming.unreadable),
        id_is_guess=bool(
            column and is_guess and not incoming.id_is_given and not names_the_record(column)
        ),
    )


def _are_updates(
    project: Project,
    rows: Sequence[Document],
    changed: dict[int, int],
    pairing: Pairing,
    column: str,
) -> bool:
    """Tell whether most rows with a known id are like the records that have it."""
    unlike = sum(
        not are_alike(project.documents[number], rows[place], column)
        for place, number in changed.items()
        if project.held[number]
    )
    return 2 * unlike <= len(changed) + len(pairing.numbers)


def _other_columns(project: Project, rows: Sequence[Document]) -> list[str]:
    """Point out a column of amounts that the file lacks, since it may have another name there."""
    names = column_names(rows)
    lacking = [name for name in project.columns.amounts if not column_like(name, names)]
    if not lacking:
        return []
    new = [name for name in names if not column_like(name, project.column_names)]
    remedy = (
        f" If it is one of {', '.join(map(repr, new))}, rename that in the file." if new else ""
    )
    return [f"It has no column {lacking[0]!r}, so its new records are in no sum of that.{remedy}"]


def _near_copies(
    project: Project, rows: Sequence[Document], record: Import, pairing: Pairing
) -> list[str]:
    """Point out the new rows that differ from a known record only in amounts, or in case."""
    amounts = Columns([(record, dict(enumerate(rows)))], len(rows)).amounts
    pairs = pairing.pairs("cells", ignored=[*amounts, ""]).items()
    if not (near := [(place, number) for place, number in pairs if project.held[number]]):
        return []
    place, number = near[0]
    return [
        f"{len(near):,} of the new rows differ from a known record only in an amount or in case, "
        f"such as “{shown(rows[place])}” from “{shown(project.documents[number])}”. Both count. "
        f"If they are updates, name the column of ids with {option('id_field')}, or remove one."
    ]
