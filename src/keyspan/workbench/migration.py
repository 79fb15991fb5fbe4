"""From project format 1, which knew no imports and had one undo for all tabs."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from keyspan.document import Document
from keyspan.readers.cells.conventions import date_evidence, decimal_evidence, written_cells
from keyspan.readers.columns import ID_NAMES, plain
from keyspan.readers.records import as_text
from keyspan.workbench.incoming import text_columns
from keyspan.workbench.records import Import, Settings


def from_format_1(file: sqlite3.Connection, new_table: str) -> None:
    """Inside a transaction. Each run of documents with the same columns becomes an import."""
    file.execute(new_table)
    rows = file.execute("SELECT number, body FROM documents ORDER BY number").fetchall()
    runs = groupby(rows, key=lambda row: list(json.loads(row[1])[3]))
    for id, (_, run) in enumerate(runs, 1):
        own = list(run)
        file.executemany("INSERT INTO entries VALUES (?, ?, ?)", ((id, *row) for row in own))
        bodies = (json.loads(body) for _, body in own)
        documents = [
            Document(text, name, title, fields=cells) for name, title, text, cells in bodies
        ]
        options = {"text_field": text_columns(documents), "id_field": _id_column(documents)}
        columns = written_cells(document.fields for document in documents)
        decimal, dates = decimal_evidence(columns).majority or ".", date_evidence(columns).majority
        record = Import("Earlier documents", options, decimal, dates, len(own))
        file.execute(
            "INSERT INTO records VALUES ('import', ?, ?)", (id, json.dumps(asdict(record)))
        )
    file.execute("DROP TABLE documents")
    [(settings,)] = file.execute("SELECT max(body) FROM records WHERE kind = 'settings'")
    file.execute("REPLACE INTO records VALUES ('settings', 0, ?)", (_settings(settings),))
    _history(file)


def _id_column(documents: Sequence[Document]) -> str | None:
    """A column that merely numbers the rows holds no id, unless its name says so."""
    for name in documents[0].fields:
        cells = (document.fields[name] for document in documents)
        ids = [
            as_text(cell).strip() if isinstance(cell, str | int | float) else "" for cell in cells
        ]
        holds_ids = all(
            own in ("", document.id) for own, document in zip(ids, documents, strict=True)
        )
        if holds_ids and any(ids) and (plain(name) in ID_NAMES or ids[0] != "1"):
            return name
    return None


def _settings(body: str | None) -> str:
    """Nested terms go on counting. A type that was renamed keeps the role of its place."""
    usual = Settings()
    settings = asdict(usual) | json.loads(body or "{}") | {"longest": False}
    types = settings["types"]
    renamed = {
        old: new for old, new in zip(usual.types, types, strict=False) if new not in usual.types
    }
    settings["roles"] = [role if role in types else renamed.get(role or "") for role in usual.roles]
    return json.dumps(settings)


def _history(file: sqlite3.Connection) -> None:
    """Each change gets the versions that it left, by walking back from the present ones."""
    file.execute("ALTER TABLE history ADD COLUMN action TEXT")
    records = file.execute("SELECT kind, id, body FROM records")
    versions: dict[Any, int | None] = {(kind, id): _version(body) for kind, id, body in records}
    for change, undo in file.execute("SELECT change, undo FROM history ORDER BY 1 DESC").fetchall():
        edits = []
        for kind, id, body in json.loads(undo):
            body = _settings(body) if kind == "settings" else body
            edits.append([kind, id, body, versions.get((kind, id))])
            versions[kind, id] = _version(body)
        row = (json.dumps(edits), str(change), change)
        file.execute("UPDATE history SET undo = ?, action = ? WHERE change = ?", row)


def _version(body: str | None) -> int | None:
    return json.loads(body)["version"] if body else None
