"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from keyspan.errors import option, warn
from keyspan.readers import columns, grid
from keyspan.readers.header import Row, width
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.records import SAMPLE_ROWS
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    sheets = _sheets(file)
    count = 0
    for sheet in sheets if file.options.sheets or len(sheets) < 2 else _of_documents(file, sheets):
        file.note("sheet", repr(sheet.name))
        for item in grid.documents(file, _rows(file, sheet), count + 1):
            count += 1
            yield item


def rows(file: File) -> Iterator[grid.PlacedRow]:
    """The rows of the first sheet that has any."""
    for sheet in _sheets(file)[:1]:
        yield from _rows(file, sheet)


def _sheets(file: File) -> list[CalamineSheet]:
    """Those that the user chose, or else all that show and hold anything."""
    content = io.BytesIO(file.content()) if file.is_a("xls") else checked_archive(file)
    try:
        book = CalamineWorkbook.from_filelike(content)
        names = [_name_of(file, given, book.sheet_names) for given in file.options.sheets] or [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        sheets = [book.get_sheet_by_name(name) for name in dict.fromkeys(names)]
    except PasswordError as error:
        raise file.error("it is locked. Save a copy without a password.") from error
    except CalamineError as error:
        raise damaged(file, error) from error
    return [sheet for sheet in sheets if sheet.height]


def _name_of(file: File, given: str, names: Sequence[str]) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.strip().casefold(): name for name in names}
    if (name := known.get(given.strip().casefold())) is None:
        raise file.error(
            f"there is no sheet {given!r}. The sheets are: {', '.join(map(repr, names))}. Give "
            f"one of them, or its number from 1, to {option('sheet')}."
        )
    return name


def _of_documents(file: File, sheets: Sequence[CalamineSheet]) -> list[CalamineSheet]:
    """The sheet that is most like a table of documents, and those that continue it."""
    tables = [_Table(file, sheet) for sheet in sheets]
    main = max(tables, key=lambda table: (table.is_sure, table.weight))
    chosen = [
        table.sheet
        for table in tables
        if table is main
        or table.is_sure
        or 2 * len(table.names & main.names) > len(table.names | main.names)
    ]
    if others := [repr(sheet.name) for sheet in sheets if sheet not in chosen]:
        warn(
            f"{file.name}: left out sheet {', '.join(others)}, whose columns are not those of "
            f"{main.sheet.name!r}. Choose sheets with {option('sheet')}."
        )
    return chosen


class _Table:
    def __init__(self, file: File, sheet: CalamineSheet) -> None:
        start = [row for _, row in islice(_rows(file, sheet, sampled=True), SAMPLE_ROWS)]
        index, names = grid.header_of(start, file.options)
        body = start[index + 1 :]
        words = sum(
            len(cell.split()) - 1 for row in body for cell in row if isinstance(cell, str) and cell
        )
        fields = file.options.fields
        self.sheet = sheet
        self.names = set(map(columns.plain, names))
        self.is_sure = bool(body) and columns.surely_names_text(names, fields)
        # A cover has few rows, and a legend few columns and no ids.
        self.weight = (1 + words) * sheet.height / max(len(start), 1) * len(names)
        self.weight *= 4 ** columns.count_known(names, fields)


def _rows(file: File, sheet: CalamineSheet, sampled: bool = False) -> Iterator[tuple[str, Row]]:
    first = file.options.header_row or 0
    values = sheet.to_python(nrows=first + SAMPLE_ROWS if sampled else None)
    for number, row in enumerate(values, (sheet.start or (0, 0))[0] + 1):
        if number >= first and width(row):
            cells = [
                int(one) if isinstance(one, float) and one.is_integer() else one for one in row
            ]
            yield f"sheet {sheet.name!r}, row {number}", cells
