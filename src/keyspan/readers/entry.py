"""One term of a list, a vocabulary or a thesaurus."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

State = Literal["open", "accepted", "rejected"]
ROLES = ("item", "problem", "action")

_QUALIFIER = re.compile(r"\s+\([^()]*\)$")


@dataclass(frozen=True)
class Entry:
    label: str
    forms: tuple[str, ...]
    type: str | None = None
    state: State = "accepted"
    notes: str = ""
    from_nestor: bool = False
    uri: str | None = None
    # These hold URIs.
    broader: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()
    # As the workbench exports them; see `counting.TermType`.
    role: str | None = None
    column: str | None = None
    nested: bool = False
    is_complete: bool = False  # whether `forms` are as texts have them, and need no inverting

    def natural_forms(self) -> Iterator[str]:
        """How a text would have "Libraries, Academic" or "Mercury (planet)"."""
        for form in () if self.is_complete else self.forms:
            plain = _QUALIFIER.sub("", form)
            if plain.count(", ") == 1:
                yield " ".join(reversed(plain.split(", ")))
            if plain != form:
                yield plain


def merged(entries: Iterable[Entry]) -> list[Entry]:
    """One entry for each concept, where a file has a row for each of its forms."""
    found: dict[object, Entry] = {}
    for entry in entries:
        key = entry.uri or (entry.label, entry.type)
        found[key] = (
            replace(found[key], forms=found[key].forms + entry.forms) if key in found else entry
        )
    return list(found.values())
