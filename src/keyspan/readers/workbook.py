"""Excel and OpenDocument spreadsheets."""

import io
import zipfile
from collections.abc import Iterator, Mapping, Sequence

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from keyspan.errors import InputError, option, warn
from keyspan.readers import columns, grid, sheet_xml
from keyspan.readers.header import Row, width
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.sheet_xml import UNCALCULATED
from keyspan.readers.sheets import Sheet, of_documents
from keyspan.readers.source import File, Reading

_CALCULATE = "Open the workbook in Excel or LibreOffice, and save it."
_BARE_FORMULA = f"a cell holds a formula without its value. {_CALCULATE}"


def read(file: File) -> Reading:
    sheets = read_sheets(file)
    if len(sheets) > 1 and not file.options.sheets:
        sheets = of_documents(file, sheets)
    count = 0
    for sheet in sheets:
        file.note("sheet", repr(sheet.title))
        for item in grid.documents(file, _document_rows(file, sheet), count + 1):
            count += 1
            yield item


def all_rows(sheet: Sheet) -> Iterator[grid.PlacedRow]:
    """Yield a sheet's rows, for a reader that needs every cell."""
    for number, row in sheet.rows:
        yield _place(sheet, number), InputError(_BARE_FORMULA) if UNCALCULATED in row else row


def read_sheets(file: File) -> list[Sheet]:
    """Return the sheets that the user chose, or else all that show and hold anything."""
    try:
        if file.is_a("xls"):
            prepared = sheet_xml.Prepared(io.BytesIO(file.content()), {})
        else:
            prepared = sheet_xml.prepare(file, checked_archive(file))
        book = CalamineWorkbook.from_filelike(prepared.content)
        titles = [_name_of(file, given, book.sheet_names) for given in file.options.sheets] or [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        rows = {
            title: list(_filled_rows(book.get_sheet_by_name(title), prepared.row_numbers))
            for title in titles
        }
    except PasswordError as error:
        raise file.error("it is locked. Save a copy without a password.") from error
    except (CalamineError, zipfile.BadZipFile) as error:
        raise damaged(file, error) from error
    first = file.options.header_row or 0
    return [
        Sheet(file, title, [(number, row) for number, row in numbered if number >= first])
        for title, numbered in rows.items()
        if numbered
    ]


def _name_of(file: File, given: str, names: Sequence[str]) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.strip().casefold(): name for name in names}
    if (name := known.get(given.strip().casefold())) is None:
        raise file.error(
            f"there is no sheet {given!r}. The sheets are: {', '.join(map(repr, names))}. Give "
            f"one of them, or its number from 1, to {option('sheet')}."
        )
    return name


def _filled_rows(sheet: CalamineSheet, row_numbers: Mapping[int, int]) -> Iterator[tuple[int, Row]]:
    for number, row in enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1):
        if width(row):
            cells = [
                int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row
            ]
            yield row_numbers.get(number, number), cells


def _document_rows(file: File, sheet: Sheet) -> Iterator[grid.PlacedRow]:
    """Yield a sheet's rows without stray cells. A bare formula in a document's part is an error."""
    needed = _needed_columns(file, sheet)
    # Where most rows outgrow the header, their cells are no strays: the header is wrong.
    header_fits = 2 * sum(width(row) > len(sheet.names) for row in sheet.sample) <= len(
        sheet.sample
    )
    strays, formulas = [], 0
    for index, (number, row) in enumerate(sheet.rows):
        place = _place(sheet, number)
        if index > sheet.header_index:
            if header_fits and width(row) > len(sheet.names):
                strays.append(place)
                row = row[: len(sheet.names)]
            if UNCALCULATED in row:
                if any(row[column] == UNCALCULATED for column in needed):
                    yield place, InputError(_BARE_FORMULA)
                    continue
                formulas += row.count(UNCALCULATED)
                row = ["" if cell == UNCALCULATED else cell for cell in row]
        if width(row):
            yield place, row
    if strays:
        warn(f"{file.name}, {strays[0]}: cells beside the table are left out. Name their column.")
    if formulas:
        warn(
            f"{file.name}: {formulas:,} cells beside the text hold a formula without its value, "
            f"and read as empty. {_CALCULATE}"
        )


def _needed_columns(file: File, sheet: Sheet) -> list[int]:
    """Return the columns that may be read as a document's text, title, id or keyphrases."""
    return [
        column
        for column, name in enumerate(sheet.names)
        if columns.count_known([name], file.options.fields)
        or (column in sheet.prose_columns and not sheet.surely_holds_text)
        or not sheet.holds_text
    ]


def _place(sheet: Sheet, number: int) -> str:
    return f"sheet {sheet.title!r}, row {number}"
