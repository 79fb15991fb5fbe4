"""Excel and OpenDocument spreadsheets."""

import io
from collections.abc import Iterator

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from keyspan.errors import warn
from keyspan.readers import columns, grid
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.records import SAMPLE_ROWS, as_text
from keyspan.readers.source import Fields, File, Reading


def read(file: File, fields: Fields) -> Reading:
    """Every sheet that names a text column; if none does, the largest."""
    sheets = _sheets(file)
    chosen = [sheet for sheet in sheets if _names_text(sheet, fields)]
    chosen = chosen or sorted(sheets, key=lambda sheet: -sheet.height)[:1]
    for sheet in sheets:
        if sheet not in chosen:
            warn(f"{file.name}: left out sheet {sheet.name!r}, which names no text column.")
    count = 0
    for sheet in chosen:
        for item in grid.documents(file, _rows(sheet), fields, count + 1):
            count += 1
            yield item


def rows(file: File) -> Iterator[grid.PlacedRow]:
    """The rows of the first sheet that has any."""
    for sheet in _sheets(file)[:1]:
        yield from _rows(sheet)


def _sheets(file: File) -> list[CalamineSheet]:
    content = io.BytesIO(file.content()) if file.ending == ".xls" else checked_archive(file)
    try:
        book = CalamineWorkbook.from_filelike(content)
        sheets = [
            book.get_sheet_by_name(sheet.name)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except PasswordError as error:
        raise file.error("it is locked. Save a copy without a password.") from error
    except CalamineError as error:
        raise damaged(file, error) from error
    return [sheet for sheet in sheets if sheet.height]


def _rows(sheet: CalamineSheet) -> Iterator[grid.PlacedRow]:
    for number, row in enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1):
        if grid.width(row):
            cells = [
                int(one) if isinstance(one, float) and one.is_integer() else one for one in row
            ]
            yield f"sheet {sheet.name!r}, row {number}", cells


def _names_text(sheet: CalamineSheet, fields: Fields) -> bool:
    start = sheet.to_python(nrows=SAMPLE_ROWS)
    index = grid.find_header(start, fields)
    return index is not None and columns.names_text(list(map(as_text, start[index])), fields)
