"""The column that tells records apart: finding it by its values, and setting it later."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.readers.cells.amounts import is_amount
from keyspan.readers.cells.dates import holds_dates
from keyspan.readers.cells.values import are_serial, mostly, text_of, words_of_name
from keyspan.workbench.project import Project
from keyspan.workbench.records import Change, Edits, Import, Review
from keyspan.workbench.tables import column_like, column_names, id_key

# Words of a column's name that say whether it names the record or something in it.
_OF_RECORDS = {
    *("id", "ident", "identifier", "key", "uid", "uuid", "ref", "reference", "wo", "wonum", "mwo"),
    *("order", "workorder", "ticket", "case", "incident", "notification", "job", "record", "issue"),
}
_OF_THINGS = {
    *("asset", "equipment", "machine", "unit", "site", "location", "part", "serial", "tag", "tail"),
    *("vehicle", "customer", "user", "employee", "technician", "vendor", "supplier", "parent"),
    *("cost", "amount", "price", "hours", "meter", "odometer", "phone", "zip", "type", "status"),
}
_KEY = re.compile(r"(?=.*\d)[^\s,]+(?: \d+)?")
_LONGEST_KEY = 64
_FEWEST_ROWS = 5  # to tell a key by its values alone
_MOST_REPEATS = 0.1


def repeats(cells: Sequence[str]) -> int:
    return len(filled := list(filter(None, cells))) - len(set(filled))


def can_be_ids(cells: Sequence[str]) -> bool:
    """Tell whether so few cells repeat that those are mistakes."""
    return repeats(cells) <= max(min(2, len(cells) // 3), _MOST_REPEATS * len(cells))


def names_the_record(column: str) -> bool:
    words = words_of_name(column)
    return bool(words & _OF_RECORDS) and not words & _OF_THINGS


def find_id_column(documents: Sequence[Document], texts: Collection[str]) -> str | None:
    """Return the column whose cells are keys, if there is one. One that is named so comes first."""
    names = [name for name in column_names(documents) if name not in texts]
    names.sort(key=names_the_record, reverse=True)
    return next((name for name in names if _holds_keys(name, documents)), None)


def set_id_column(project: Project, column: str) -> Change:
    """Make a column the id of every import that has it. Records with one id become one."""
    store, edits = project.store, Edits()
    first_number: dict[str, int] = {}  # by id
    merged: dict[int, int] = {}
    for id in project.standing:
        imported, entries = store.imports[id], store.entries[id]
        own = column_like(column, column_names(entries.values()))
        ids = {number: id_key(entry.fields.get(own or "")) for number, entry in entries.items()}
        if not can_be_ids(list(ids.values())):
            raise OptionError(
                f"The column {own!r} cannot be the id: {repeats(list(ids.values())):,} of its "
                f"cells in {imported.name} repeat others. Name one that differs in every record."
            )
        for number, name in ids.items():
            if name and first_number.setdefault(name, number) != number:
                merged[number] = first_number[name]
        same_as = {str(number): merged[number] for number in entries if number in merged}
        options = {**imported.options, "id_field": own} if own else imported.options
        edits[Import, id] = replace(imported, options=options, same_as=same_as, id_is_guess=False)
    if not first_number:
        names = ", ".join(map(repr, project.column_names))
        raise OptionError(f"No import has ids in a column {column!r}. The columns are: {names}.")
    for number, earlier in merged.items():
        if number in store.reviews and earlier not in store.reviews:
            edits[Review, earlier] = store.reviews[number]
    return Change(f"Tell records by {column}: {len(merged):,} were updates", edits)


def _holds_keys(column: str, documents: Sequence[Document]) -> bool:
    cells = [text_of(document.fields.get(column)) for document in documents]
    counts = Counter(filter(None, cells))
    is_filled = counts.total() >= (1 - _MOST_REPEATS) * len(cells)
    if not (is_filled and can_be_ids(cells)) or max(map(len, counts)) > _LONGEST_KEY:
        return False
    if words_of_name(column) & _OF_THINGS or not all(map(_KEY.fullmatch, counts)):
        return False
    if holds_dates(column, counts):
        return False
    if not mostly(counts, is_amount):
        return names_the_record(column) or len(cells) >= _FEWEST_ROWS
    if names_the_record(column):
        return all(map(str.isdecimal, counts))
    # Numbers from 1 only count the rows, and the next file starts again.
    return len(cells) >= _FEWEST_ROWS and "1" not in counts and are_serial(list(counts))
