"""The project file: SQLite, with every change committed before it is confirmed."""

import json
import sqlite3
import threading
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from keyspan.document import Document
from keyspan.errors import InputError, KeyspanError
from keyspan.workbench.migration import from_format_1
from keyspan.workbench.records import (
    KINDS,
    Change,
    Edits,
    Import,
    Key,
    Record,
    Removal,
    Review,
    Round,
    Settings,
    TermRecord,
)

FORMAT_VERSION = 3
_APPLICATION_ID = int.from_bytes(b"KSPN")
_UNDO_DEPTH = 1000
_OWNER_ONLY = 0o600
_NAMES = {kind: name for name, kind in KINDS.items()}
_ENTRIES = (
    "CREATE TABLE entries (import INTEGER, number INTEGER, body TEXT, UNIQUE (import, number))"
)
_SCHEMA = (
    _ENTRIES,
    "CREATE TABLE records (kind TEXT, id INTEGER, body TEXT, PRIMARY KEY (kind, id)) WITHOUT ROWID",
    "CREATE TABLE history (change INTEGER PRIMARY KEY AUTOINCREMENT, summary, undo, action TEXT)",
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


class Done(NamedTuple):
    """A change in the history."""

    summary: str
    before: Edits
    versions: dict[Key, int | None]  # that it left; None where it deleted


class Store:
    """A copy of the file in memory. Use it inside `reading` or `writing`."""

    def __init__(self, path: Path, create: bool = False, read_only: bool = False) -> None:
        if not create and not (path.is_file() and path.stat().st_size):
            raise InputError(
                f"There is no project at {path}. Start one: keyspan annotate {path} INPUT"
            )
        self.path = path
        self.entries: dict[int, dict[int, Document]] = {}  # of each import, by document number
        self.edits: Counter[type[Record]] = Counter()  # so that callers know what to work out again
        self.entry_edits = 0
        self.edited_terms: set[int] = set()  # since the caller last emptied it
        self._records: dict[type[Record], dict[int, Any]] = defaultdict(dict)
        self._loaded: int | None = None
        self._lock = threading.RLock()
        if create and not path.exists():
            path.touch(_OWNER_ONLY)
        with self._named_errors():
            self._file = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)
            self._file.execute("PRAGMA synchronous = EXTRA")
            self._file.execute("PRAGMA secure_delete = ON")
            self._check_format(create, read_only)

    @property
    def terms(self) -> Mapping[int, TermRecord]:
        return self._records[TermRecord]

    @property
    def reviews(self) -> Mapping[int, Review]:
        """By the document's number."""
        return self._records[Review]

    @property
    def removals(self) -> Mapping[int, Removal]:
        return self._records[Removal]

    @property
    def imports(self) -> Mapping[int, Import]:
        return self._records[Import]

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

    def get(self, key: Key) -> Record | None:
        return self._records[key[0]].get(key[1])

    def commit(self, change: Change, action: str = "", restores: bool = False) -> None:
        """`action` names it in the history. Records that it `restores` keep their old versions."""
        row = (json.dumps(change.summary), action or uuid4().hex)
        number = (
            self._file.execute("INSERT INTO history VALUES (NULL, ?, '', ?)", row).lastrowid or 0
        )
        edits = {
            key: record if restores or not record else replace(record, version=number)
            for key, record in change.edits.items()
        }
        undo = [
            (_NAMES[key[0]], key[1], _body(self.get(key)), record and record.version)
            for key, record in edits.items()
        ]
        self._file.execute(
            "UPDATE history SET undo = ? WHERE change = ?", (json.dumps(undo), number)
        )
        self._file.execute("DELETE FROM history WHERE change <= ?", (number - _UNDO_DEPTH,))
        self.put(edits)

    def put(self, edits: Edits) -> None:
        for (kind, id), record in edits.items():
            self.edits[kind] += 1
            if kind is TermRecord:
                self.edited_terms.add(id)
            if record:
                self._records[kind][id] = record
                row = (_NAMES[kind], id, _body(record))
                self._file.execute("REPLACE INTO records VALUES (?, ?, ?)", row)
            else:
                self._records[kind].pop(id, None)
                self._file.execute(
                    "DELETE FROM records WHERE (kind, id) = (?, ?)", (_NAMES[kind], id)
                )

    def history(self, most: int) -> list[tuple[str, str]]:
        """The latest changes, each as its action and summary."""
        query = "SELECT action, summary FROM history ORDER BY change DESC LIMIT ?"
        return [(action, json.loads(said)) for action, said in self._file.execute(query, (most,))]

    def done(self, action: str) -> Done | None:
        query = "SELECT summary, undo FROM history WHERE action = ?"
        for summary, undo in self._file.execute(query, (action,)).fetchall():
            edits = [
                ((KINDS[name], id), _record(name, body), left)
                for name, id, body, left in json.loads(undo)
            ]
            before = {key: record for key, record, _ in edits}
            return Done(json.loads(summary), before, {key: left for key, _, left in edits})
        return None

    def add_import(self, record: Import, documents: Mapping[int, Document]) -> int:
        id = max(self.imports, default=0) + 1
        rows = (
            (
                id,
                number,
                json.dumps(
                    [document.id, document.title, document.text, document.fields], default=str
                ),
            )
            for number, document in documents.items()
        )
        self.put({(Import, id): record})
        self._file.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)
        self._load_entries()
        return id

    def erase(self, entries: Mapping[int, Collection[int]], edits: Edits, summary: str) -> None:
        """Delete some numbers of each import, and the history. No undo brings them back."""
        rows = ((id, number) for id, numbers in entries.items() for number in numbers)
        self._file.executemany("DELETE FROM entries WHERE (import, number) = (?, ?)", rows)
        self._file.execute("DELETE FROM history")
        self.put(edits)
        self.commit(Change(summary, {}))
        self._load_entries()

    def compact(self) -> None:
        """Rewrite the file, so that its free pages keep nothing that was ever deleted."""
        with self._lock, self._named_errors():
            self._file.execute("VACUUM")

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[None]:
        with self._named_errors():
            self._file.execute(f"BEGIN {mode}")
            edits, entries = self.edits.total(), dict(self.entries)
            try:
                self._load()
                yield
                self._file.commit()
            except BaseException:
                self._file.rollback()
                if edits != self.edits.total():
                    self._loaded, self.entries = None, entries
                    self.entry_edits += 1
                raise

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, json.JSONDecodeError) as error:
            name = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
            remedy = next(
                (remedy for start, remedy in _REMEDIES.items() if name.startswith(start)), None
            )
            raise StoreError(
                f"Cannot use {self.path} as a project: {error}. "
                + (remedy or "Check the disk and the file's rights.")
            ) from error

    def _check_format(self, create: bool, read_only: bool) -> None:
        def pragma(name: str) -> int:
            return self._file.execute(f"PRAGMA {name}").fetchone()[0]

        if create and not pragma("page_count"):
            self._make_private()
            self._file.executescript(f"BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
        if pragma("application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is not a keyspan project. Choose another name.")
        if (found := pragma("user_version")) > FORMAT_VERSION:
            raise InputError(
                f"The project {self.path} has format version {found}, newer than this keyspan "
                f"reads ({FORMAT_VERSION}). Upgrade keyspan to open it."
            )
        if found < FORMAT_VERSION:
            if read_only:  # a copy is migrated, so that the older keyspan still opens the file
                file, self._file = self._file, sqlite3.connect(":memory:", isolation_level=None)
                file.backup(self._file)
                file.close()
            else:
                self._make_private()
            with self._file:
                self._file.execute("BEGIN IMMEDIATE")
                if pragma("user_version") == 1:
                    from_format_1(self._file, _ENTRIES)
                self._file.execute(_SCHEMA[-1])  # format 3 only gave an import further fields

    def _make_private(self) -> None:
        with suppress(OSError):  # another user's file, or a disk without rights
            self.path.chmod(_OWNER_ONLY)

    def _load(self) -> None:
        """Copy the file if another program has changed it."""
        self._file.execute("SELECT count(*) FROM sqlite_master").fetchall()  # takes the lock
        [(version,)] = self._file.execute("PRAGMA data_version")
        if version != self._loaded:
            self.edited_terms.update(self.terms)
            self._records.clear()
            for name, id, body in self._file.execute("SELECT kind, id, body FROM records"):
                self._records[KINDS[name]][id] = _record(name, body)
            self.edited_terms.update(self.terms)
            self._load_entries()
            self.edits.update(KINDS.values())
            self._loaded = version

    def _load_entries(self) -> None:
        sizes = dict(self._file.execute("SELECT import, count(*) FROM entries GROUP BY import"))
        kept = {id: own for id, own in self.entries.items() if len(own) == sizes.get(id)}
        self.entry_edits += not kept.keys() == self.entries.keys() == self.imports.keys()
        self.entries = kept
        for id in sorted(self.imports.keys() - kept.keys()):
            rows = self._file.execute("SELECT number, body FROM entries WHERE import = ?", (id,))
            bodies = ((number, *json.loads(body)) for number, body in rows)
            self.entries[id] = {
                number: Document(text, name, title, fields=fields)
                for number, name, title, text, fields in bodies
            }


def _body(record: Record | None) -> str | None:
    return json.dumps(vars(record)) if record else None


def _record(name: str, body: str | None) -> Record | None:
    return KINDS[name](**json.loads(body)) if body else None
