"""What a project stores beside its documents. A record's version is the change that wrote it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from keyspan.errors import KeyspanError
from keyspan.readers.entry import State


class ConflictError(KeyspanError):
    """A change was based on a record that has changed since."""


class NotFoundError(KeyspanError):
    """No such term or document."""


@dataclass(frozen=True)
class TermRecord:
    """No two terms share a form. Accepted terms of one name and type are one tag."""

    name: str
    forms: Sequence[str]
    score: float = 0.0
    state: State = "open"
    type: str | None = None
    notes: str = ""
    version: int = 0


@dataclass(frozen=True)
class Review:
    """A document's keyphrases, and the suggestions that were turned down."""

    keyphrases: Sequence[str]
    rejected: Sequence[str] = ()
    as_suggested: bool = False  # then it says little about how good the suggestions are
    imported: int = 0  # the import whose own keyphrases these are
    version: int = 0


@dataclass(frozen=True)
class Removal:
    """A document that is left out of everything."""

    version: int = 0


@dataclass(frozen=True)
class Import:
    """A file as it was read. When it is taken back, its documents stay until they are purged."""

    name: str
    options: Mapping[str, Any]  # as `keyspan.read` takes them, with the columns that it chose
    decimal: str = "."
    dates: str = ""  # "dmy" or "mdy"; empty if nothing tells
    new: int = 0
    updated: int = 0
    known: int = 0
    unreadable: int = 0
    left_out: int = 0  # rows of totals, and earlier rows of a repeated id
    id_is_guess: bool = False
    # For each record that an id column set later showed to be an update: the earlier one's number.
    same_as: Mapping[str, int] = field(default_factory=dict)
    taken_back: bool = False
    ranked: bool = True  # whether the terms have been found since
    version: int = 0


@dataclass(frozen=True)
class Round:
    """Present F1@M on held-out reviews, of a model trained on `documents` and of the first one."""

    documents: int
    score: float
    starting_score: float
    version: int = 0


@dataclass(frozen=True)
class Settings:
    language: str = "en"
    model: str | None = None
    method: str | None = None
    types: Sequence[str] = ("Problem", "Item", "Solution")
    roles: Sequence[str | None] = ("Item", "Problem", "Solution")  # the type for each of ROLES
    tied: Mapping[str, str] = field(default_factory=dict)  # a type's only column
    longest: bool = True  # whether a term inside a longer one of its role goes uncounted
    version: int = 0


Record = TermRecord | Review | Removal | Import | Round | Settings
Key = tuple[type[Record], int]
Edits = dict[Key, Record | None]  # None deletes
SETTINGS: Key = (Settings, 0)
KINDS: dict[str, Any] = {
    "term": TermRecord,
    "review": Review,
    "removal": Removal,
    "import": Import,
    "round": Round,
    "settings": Settings,
}


class Change(NamedTuple):
    """Edits that one undo takes back. The first is the one to show."""

    summary: str
    edits: Edits


def check_version(record: Record | None, seen: int, what: str) -> None:
    if (record.version if record else 0) != seen:
        raise ConflictError(f"{what} was changed in another tab, so your change is not saved.")
