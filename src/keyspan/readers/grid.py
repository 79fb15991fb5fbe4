"""Documents from rows of cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from keyspan.errors import InputError, option
from keyspan.readers import columns, records
from keyspan.readers.exports import tables
from keyspan.readers.header import (
    Row,
    column_names,
    could_be_a_note,
    find_header,
    looks_like_data,
    width,
)
from keyspan.readers.options import ReadOptions
from keyspan.readers.records import SAMPLE_ROWS, Placed
from keyspan.readers.source import File, Reading

PlacedRow = tuple[str, Row | InputError]  # a row, or why it is broken, with its place


def documents(file: File, rows: Iterable[PlacedRow], first: int = 1) -> Reading:
    """With --header-row, the rows start there."""
    rows = iter(rows)
    start = list(islice(rows, SAMPLE_ROWS))
    sample = [() if isinstance(row, InputError) else row for _, row in start]
    index, names = header_of(sample, file.options)
    for place, row in start[: index + 1] if names else start:
        if isinstance(row, InputError):
            raise file.error(row.message, place)
    if not names:
        _check_empty(file, rows)
        return
    if index >= 0:
        _check_header(file, names, start[index][0])
    file.note("header row", start[index][0].split()[-1] if index >= 0 else "none")
    body = _records(chain(start[index + 1 :], rows), sample[index] if index >= 0 else (), names)
    if export := tables.recognise(names):
        file.notes["format"] = [f"{export.title} table"]
        names, body = export.with_added(names), map(export.complete, body)
    yield from records.documents(file, body, export.usual if export else None, names, first)


def header_of(rows: Sequence[Row], options: ReadOptions) -> tuple[int, list[str]]:
    """The index of the header, or -1 if there is none, and the names of the columns."""
    if options.header_row == 0:
        widest = max(map(width, rows), default=0)
        return -1, [f"column {number + 1}" for number in range(widest)]
    if options.header_row:
        index = next((index for index, row in enumerate(rows) if width(row)), None)
    else:
        index = find_header(rows, options.fields)
    return (-1, []) if index is None else (index, column_names(rows[index]))


def _check_empty(file: File, rest: Iterable[PlacedRow]) -> None:
    for place, row in rest:
        if isinstance(row, InputError) or width(row):
            raise file.error(f"the {SAMPLE_ROWS} rows at the top are empty. Delete them.", place)
    if file.options.header_row:
        raise file.error(
            f"it ends before row {file.options.header_row}. Check {option('header_row')}."
        )


def _check_header(file: File, names: Sequence[str], place: str) -> None:
    fields = file.options.fields
    vouched_for = file.options.header_row or fields.text or columns.names_text(names, fields)
    if not vouched_for and (looks_like_data(names) or could_be_a_note(names)):
        raise file.error(
            "this row seems to hold data, not column names. Add a header row above it, or give the "
            f"header's number with {option('header_row')}, 0 for none.",
            place,
        )


def _records(rows: Iterable[PlacedRow], header: Row, names: Sequence[str]) -> Iterator[Placed]:
    for place, row in rows:
        if isinstance(row, InputError):
            yield place, row
        elif (used := width(row)) > len(names):
            problem = (
                f"the row has {used} cells, but the header has {len(names)}. Name every column, "
                "and put quotes around a text that holds the separator; or give the header's "
                f"number with {option('header_row')}."
            )
            yield place, InputError(problem)
        # In a table of one column, "" is an empty document and not an empty row.
        elif (used or (list(row) == [""] and len(header) == 1)) and row != header:
            yield place, dict(zip_longest(names, row[: len(names)], fillvalue=""))
