"""The imports as tables that fit together: one name for a column, and one number for a record."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from keyspan.document import Document
from keyspan.readers.cells.values import text_of
from keyspan.workbench.records import Import

Table = tuple[Import, Mapping[int, Document]]  # with its documents by number

_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:\.0)?")
_SPACING = re.compile(r"[\s_.-]")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """Return what "COST" and "Cost " share, and "Cost (€)" and "Cost ($)" do not."""
    return _SPACING.sub("", name).casefold() or name


def id_key(cell: object) -> str:
    """Return what the ways of exporting one id share: "104" for "000104" and "104.0"."""
    text = text_of(cell).casefold()
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(text)) else text


def column_names(documents: Iterable[Document]) -> list[str]:
    return list(dict.fromkeys(name for document in documents for name in document.fields))


def column_like(wanted: str | None, names: Iterable[str]) -> str | None:
    """Return the name that a table has for a column."""
    alike = [name for name in names if wanted and column_key(name) == column_key(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def renumbered(imported: Import, entries: Mapping[int, Document]) -> Mapping[int, Document]:
    """Return an import's documents under the numbers of the records that they proved to update."""
    if not imported.same_as:
        return entries
    return {imported.same_as.get(str(number), number): entry for number, entry in entries.items()}


def fitted(tables: Iterable[Table]) -> list[Table]:
    """Return the tables with each column named as the first one that has it does."""
    first_names: dict[str, str] = {}
    found = []
    for imported, entries in tables:
        names = column_names(entries.values())
        keys = Counter(map(column_key, names))
        earlier = {
            name: first_names.setdefault(column_key(name), name)
            for name in names
            if keys[column_key(name)] == 1
        }
        found.append(_renamed(imported, renumbered(imported, entries), names, earlier))
    return found


def _renamed(
    imported: Import, entries: Mapping[int, Document], names: list[str], earlier: Mapping[str, str]
) -> Table:
    def named(column: str | None) -> str | None:
        return earlier.get(column_like(column, names) or "", column)

    options = {
        **imported.options,
        "text_field": list(map(named, imported.options.get("text_field") or ())),
        **{part: named(imported.options.get(part)) for part in ("title_field", "id_field")},
    }
    id_column = column_like(imported.options.get("id_field"), names) or ""
    is_renamed = any(name != new for name, new in earlier.items())

    def fit(entry: Document) -> Document:
        id = (id_column and text_of(entry.fields.get(id_column))) or entry.id
        if is_renamed:
            cells = {earlier.get(name, name): cell for name, cell in entry.fields.items()}
            return replace(entry, id=id, fields=cells)
        return entry if id == entry.id else replace(entry, id=id)

    return replace(imported, options=options), {n: fit(entry) for n, entry in entries.items()}
