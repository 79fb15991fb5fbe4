"""Records from rows of cells, whose header may stand below a title."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from keyspan.errors import InputError
from keyspan.readers import columns, records
from keyspan.readers.records import SAMPLE_ROWS, Placed, as_text
from keyspan.readers.source import Fields, File, Reading

Row = Sequence[object]
PlacedRow = tuple[str, Row | InputError]  # a row, or why it is broken, with its place
_TITLE_ROWS = 30


def documents(file: File, rows: Iterable[PlacedRow], fields: Fields, first: int = 1) -> Reading:
    rows = iter(rows)
    start = list(islice(rows, SAMPLE_ROWS))
    cells = [() if isinstance(row, InputError) else row for _, row in start]
    index = find_header(cells, fields)
    for place, row in start[:index]:
        if isinstance(row, InputError):
            raise file.error(str(row), place)
    if index is None:
        for place, row in rows:
            if isinstance(row, InputError) or width(row):
                raise file.error(
                    f"the {SAMPLE_ROWS} rows at the top are empty. Delete them.", place
                )
        return
    place, header = start[index][0], cells[index]
    names = column_names(header)
    if not fields.text and not columns.names_text(names, fields) and _looks_like_data(names):
        raise file.error("this row holds data, not column names. Add a header row above it.", place)
    body = chain(start[index + 1 :], rows)
    yield from records.documents(file, _records(body, header, names), fields, names, first)


def find_header(rows: Sequence[Row], fields: Fields) -> int | None:
    """The first row that names a text column, or else the first that spans the table."""
    filled = {index: row for index, row in enumerate(rows) if width(row)}
    if not filled:
        return None
    usual = Counter(map(width, filled.values())).most_common(1)[0][0]
    spanning = next(
        index
        for index, row in filled.items()
        if width(row) == usual or (width(row) > usual and _filled_cells(row) > 1)
    )
    for index, row in islice(filled.items(), _TITLE_ROWS):
        # Data can say "notes" too, so a later row must name more than that one column.
        if columns.names_text([as_text(cell) for cell in row], fields) and (
            index <= spanning or _names_several(row, fields)
        ):
            return index
    return spanning


def width(row: Row) -> int:
    """The number of cells up to the last one that holds anything."""
    return next((end for end in range(len(row), 0, -1) if as_text(row[end - 1]).strip()), 0)


def column_names(header: Row) -> list[str]:
    """Distinct names, also for columns without one."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header[: width(header)], 1):
        name = " ".join(as_text(cell).split()) or f"column {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def _filled_cells(row: Row) -> int:
    return sum(bool(as_text(cell).strip()) for cell in row)


def _names_several(row: Row, fields: Fields) -> bool:
    names = [as_text(cell) for cell in row]
    return not _looks_like_data(names) and bool(
        columns.find(names, (*fields.text, "text", "abstract", *columns.ID_NAMES))
    )


def _looks_like_data(names: Sequence[str]) -> bool:
    numbers = sum(bool(name) and not any(map(str.isalpha, name)) for name in names)
    return 3 * numbers >= len(names) or (len(names) < 3 and len(names[-1].split()) > 2)


def _records(rows: Iterable[PlacedRow], header: Row, names: Sequence[str]) -> Iterator[Placed]:
    for place, row in rows:
        if isinstance(row, InputError):
            yield place, row
        elif (used := width(row)) > len(names):
            problem = (
                f"the row has {used} cells, but the header has {len(names)}. "
                "Name every column, and put quotes around a text that holds the separator."
            )
            yield place, InputError(problem)
        # In a table of one column, "" is an empty document and not an empty row.
        elif (used or (list(row) == [""] and len(header) == 1)) and row != header:
            yield place, dict(zip_longest(names, row[: len(names)], fillvalue=""))
