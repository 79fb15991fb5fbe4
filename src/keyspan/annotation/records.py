"""What a project stores beside its documents. A record's version is the change that wrote it."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyspan.errors import KeyspanError
from keyspan.readers.phrase_lists import State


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
    version: int = 0


@dataclass(frozen=True)
class Round:
    """Present F1@M on the reviewed documents: cross-validated, and of the starting model."""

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
    version: int = 0


Record = TermRecord | Review | Round | Settings
Key = tuple[type[Record], int]
Edits = dict[Key, Record | None]  # None deletes
SETTINGS: Key = (Settings, 0)


def check_version(record: Record | None, seen: int, what: str) -> None:
    if (record.version if record else 0) != seen:
        raise ConflictError(f"{what} was changed in another tab. Look at it again, then decide.")
