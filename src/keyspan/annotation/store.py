"""The project file: SQLite, with every change committed before it is confirmed."""

import json
import sqlite3
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from keyspan.annotation.records import (
    ConflictError,
    Edits,
    Record,
    Review,
    Round,
    Settings,
    TermRecord,
)
from keyspan.document import Document
from keyspan.errors import InputError, KeyspanError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"KSPN")
_UNDO_DEPTH = 1000
_KINDS: dict[str, Any] = {
    "term": TermRecord,
    "review": Review,
    "round": Round,
    "settings": Settings,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
_SCHEMA = (
    "CREATE TABLE documents (number INTEGER PRIMARY KEY, digest TEXT UNIQUE, body TEXT)",
    "CREATE TABLE records (kind TEXT, id INTEGER, body TEXT, PRIMARY KEY (kind, id)) WITHOUT ROWID",
    "CREATE TABLE history (change INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT, undo TEXT)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_DAMAGED = "The file is damaged. Restore it from a copy."
_REMEDIES = {
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_ERROR": _DAMAGED,
    "SQLITE_NOTADB": "It is no project, or is damaged. The project comes before the inputs.",
    "SQLITE_BUSY": "Another program is writing it. Try again.",
}


class StoreError(KeyspanError):
    """The file cannot be read or written."""


class Store:
    """A copy of the file in memory. Use it inside `reading` or `writing`."""

    def __init__(self, path: Path, create: bool = False) -> None:
        if not create and not (path.is_file() and path.stat().st_size):
            raise InputError(
                f"There is no project at {path}. Start one: keyspan annotate {path} INPUT"
            )
        self.path = path
        self.documents: list[Document] = []
        self.edits: Counter[type[Record]] = Counter()  # so that callers know what to work out again
        self._records: dict[type[Record], dict[int, Any]] = defaultdict(dict)
        self._loaded: int | None = None
        self._lock = threading.RLock()
        with self._named_errors():
            self._file = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)
            self._file.execute("PRAGMA synchronous = EXTRA")
            self._check_format(create)

    @property
    def terms(self) -> Mapping[int, TermRecord]:
        return self._records[TermRecord]

    @property
    def reviews(self) -> Mapping[int, Review]:
        """By the document's place in `documents`."""
        return self._records[Review]

    @property
    def rounds(self) -> Mapping[int, Round]:
        return self._records[Round]

    @property
    def settings(self) -> Settings:
        return self._records[Settings].get(0, Settings())

    def close(self) -> None:
        with self._lock:
            self._file.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Other threads wait. Other programs do not: the file is free once it is copied."""
        with self._lock:
            if not self._file.in_transaction:
                with self._transaction("DEFERRED"):
                    pass
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._lock, self._transaction("IMMEDIATE"):
            yield

    def change(self, summary: str, edits: Edits) -> None:
        """Make edits that one `undo` takes back."""
        undo = [(_NAMES[kind], id, _body(self._records[kind].get(id))) for kind, id in edits]
        row = (json.dumps(summary), json.dumps(undo))
        change = self._file.execute("INSERT INTO history VALUES (NULL, ?, ?)", row).lastrowid or 0
        self._file.execute("DELETE FROM history WHERE change <= ?", (change - _UNDO_DEPTH,))
        self.put({key: one and replace(one, version=change) for key, one in edits.items()})

    def put(self, edits: Edits) -> None:
        for (kind, id), record in edits.items():
            self.edits[kind] += 1
            if record:
                self._records[kind][id] = record
                row = (_NAMES[kind], id, _body(record))
                self._file.execute("REPLACE INTO records VALUES (?, ?, ?)", row)
            else:
                self._records[kind].pop(id, None)
                self._file.execute(
                    "DELETE FROM records WHERE (kind, id) = (?, ?)", (_NAMES[kind], id)
                )

    def last_change(self) -> tuple[int, str] | None:
        query = "SELECT change, summary FROM history ORDER BY change DESC"
        row = self._file.execute(f"{query} LIMIT 1").fetchone()
        return row and (row[0], json.loads(row[1]))

    def undo(self, change: int) -> Edits:
        last = self.last_change()
        if not last or last[0] != change:
            raise ConflictError("The last change was made in another tab. Check what Undo names.")
        [(undo,)] = self._file.execute("SELECT undo FROM history WHERE change = ?", (change,))
        self._file.execute("DELETE FROM history WHERE change = ?", (change,))
        edits: Edits = {
            (_KINDS[name], id): _record(name, body) for name, id, body in json.loads(undo)
        }
        self.put(edits)
        return edits

    def forget_history(self) -> None:
        self._file.execute("DELETE FROM history")

    def digests(self) -> set[str]:
        return {digest for (digest,) in self._file.execute("SELECT digest FROM documents")}

    def append(self, documents: Iterable[tuple[str, Document]]) -> None:
        """Add documents, each with its digest."""
        rows = (
            (number, digest, json.dumps([one.id, one.title, one.text, one.fields], default=str))
            for number, (digest, one) in enumerate(documents, len(self.documents))
        )
        self._file.executemany("INSERT INTO documents VALUES (?, ?, ?)", rows)
        self._load_documents()

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        with self._named_errors():
            self._file.execute(f"BEGIN {mode}")
            edits, documents = self.edits.total(), len(self.documents)
            try:
                self._load()
                yield
                self._file.commit()
            except BaseException:
                self._file.rollback()
                if (edits, documents) != (self.edits.total(), len(self.documents)):
                    self._loaded, self.documents = None, self.documents[:documents]
                raise

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
            remedy = next((one for start, one in _REMEDIES.items() if name.startswith(start)), None)
            raise StoreError(
                f"Cannot use {self.path} as a project: {error}. "
                + (remedy or "Check the disk and the file's rights.")
            ) from error

    def _check_format(self, create: bool) -> None:
        def pragma(name: str) -> int:
            return self._file.execute(f"PRAGMA {name}").fetchone()[0]

        if create and not pragma("page_count"):
            self._file.executescript(f"BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
        if pragma("application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is not a keyspan project. Choose another name.")
        if (found := pragma("user_version")) > FORMAT_VERSION:
            raise InputError(
                f"The project {self.path} has format version {found}, newer than this keyspan "
                f"reads ({FORMAT_VERSION}). Upgrade keyspan to open it."
            )

    def _load(self) -> None:
        """Copy the file if another program has changed it."""
        self._file.execute("SELECT count(*) FROM sqlite_master").fetchall()  # takes the lock
        [(version,)] = self._file.execute("PRAGMA data_version")
        if version != self._loaded:
            self._records.clear()
            for name, id, body in self._file.execute("SELECT kind, id, body FROM records"):
                self._records[_KINDS[name]][id] = _record(name, body)
            self._load_documents()
            self.edits.update(_KINDS.values())
            self._loaded = version

    def _load_documents(self) -> None:
        query = "SELECT body FROM documents WHERE number >= ? ORDER BY number"
        bodies = (json.loads(body) for (body,) in self._file.execute(query, (len(self.documents),)))
        added = [Document(text, id, title, fields=fields) for id, title, text, fields in bodies]
        self.documents = [*self.documents, *added]


def _body(record: Record | None) -> str | None:
    return json.dumps(asdict(record)) if record else None


def _record(name: str, body: str | None) -> Record | None:
    return _KINDS[name](**json.loads(body)) if body else None
