"""Changes to a workbook's XML, for what calamine would lose or take too much memory to read."""

import io
import re
import zipfile
from collections.abc import Mapping
from typing import NamedTuple

from keyspan.readers.source import File

# Stands in a cell whose formula has no value. Unicode keeps the code point for internal use.
UNCALCULATED = "\ufdd3"
_MOST_CELLS = 50_000_000
# calamine gives 32 bytes to each cell of the block that a sheet spans, filled or not.
_LARGE_BLOCK = 1_000_000
_MOST_EMPTY_PER_FILLED = 20

_FILLED_CELL = re.compile(
    rb'(<(?:\w+:)?c (?:[^>]{0,99}? )?r=")([A-Z]{1,3})(\d{1,7})("[^>/]{0,99}>)'
)
_FORMULA_END = re.compile(rb"</(?:\w+:)?f>")
# A program that writes a formula leaves its value for Excel or LibreOffice to work out.
_BARE_FORMULA = re.compile(
    rb'<(?P<tag>(?:\w+:)?)c (?![^>]{0,99}t="str")(?P<attributes>[^>]{0,99})(?<!/)>'
    rb"<(?P=tag)f\b[^<]*+</(?P=tag)f>(?:<(?P=tag)v ?/>|<(?P=tag)v></(?P=tag)v>)?</(?P=tag)c>"
)
_WHOLE_NUMBER = re.compile(
    rb'<(?P<tag>(?:\w+:)?)c (?![^>]{0,99}t="[^n])(?P<attributes>[^>]{0,99}?\bs="(?P<style>\d+)"'
    rb"[^>]{0,99})><(?P=tag)v>(?P<digits>\d+)</(?P=tag)v></(?P=tag)c>"
)
_CELL_TYPE = re.compile(rb' ?\bt="\w+"')

_ODS_BARE_FORMULA = re.compile(
    rb"(<table:table-cell(?![^<>]*value-type)[^<>]*table:formula=[^<>]*)/>"
)
_ODS_PADDED_NUMBER = re.compile(
    rb'(<table:table-cell[^<>]*office:value-type=")float("[^<>]*><text:p>0\d+</text:p>)'
)
_ODS_VALUE = re.compile(rb' office:value="[^"]*"')
_ODS_EMPTY_ROWS = re.compile(
    rb'(number-rows-repeated=")\d{4,}("[^<>]*(?:/>|>(?:<table:table-cell(?![^<>]*value)[^<>]*/>)*+'
    rb"</table:table-row>))"
)
_ODS_EMPTY_CELLS = re.compile(
    rb'(<table:table-cell(?![^<>]*value)[^<>]*number-columns-repeated=")\d{4,}("[^<>]*/>)'
)


class Prepared(NamedTuple):
    content: io.BytesIO
    row_numbers: Mapping[int, int]  # as the user sees them, for the rows that have moved


class _Extent(NamedTuple):
    """The rows and columns in which a sheet has any cells, in order, and how many it has."""

    rows: list[int]
    columns: list[bytes]
    cells: int

    @property
    def block(self) -> int:
        return self.rows[-1] * _column_number(self.columns[-1]) if self.cells else 0

    @property
    def has_stray_cells(self) -> bool:
        """Whether a few cells lie far from a table, which takes two rows together."""
        is_sparse = self.block > max(_LARGE_BLOCK, _MOST_EMPTY_PER_FILLED * self.cells)
        return is_sparse and not set(self.rows).isdisjoint(row + 1 for row in self.rows)


def prepare(file: File, content: io.BytesIO) -> Prepared:
    """Return the workbook with bare formulas marked, leading zeros kept and wide gaps closed."""
    with zipfile.ZipFile(content) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    row_numbers: dict[int, int] = {}
    if "content.xml" in parts:
        changed = {"content.xml": _prepare_ods(parts["content.xml"])}
    else:
        widths = _padded_widths(parts.get("xl/styles.xml", b""))
        changed = {
            name: _keep_leading_zeros(_mark_bare_formulas(xml), widths)
            for name, xml in parts.items()
            if name.endswith(".xml") and b"sheetData" in xml
        }
        changed, row_numbers = _close_gaps(file, changed)
    if any(xml != parts[name] for name, xml in changed.items()):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, part in (parts | changed).items():
                archive.writestr(name, part)
    content.seek(0)
    return Prepared(content, row_numbers)


def _prepare_ods(xml: bytes) -> bytes:
    marked = f' office:value-type="string" office:string-value="{UNCALCULATED}"/>'.encode()
    xml = _ODS_BARE_FORMULA.sub(lambda cell: cell[1] + marked, xml)
    xml = _ODS_PADDED_NUMBER.sub(lambda cell: _ODS_VALUE.sub(b"", cell.expand(rb"\1string\2")), xml)
    xml = _ODS_EMPTY_ROWS.sub(rb"\g<1>999\2", xml)
    return _ODS_EMPTY_CELLS.sub(rb"\g<1>99\2", xml)


def _mark_bare_formulas(xml: bytes) -> bytes:
    if not _FORMULA_END.search(xml):
        return xml
    return _BARE_FORMULA.sub(lambda cell: _text_cell(cell, UNCALCULATED.encode()), xml)


def _padded_widths(styles: bytes) -> dict[int, int]:
    """Return the number of digits for each cell style whose format is all zeros, such as 000."""
    formats = {
        number[1]: len(zeros[1])
        for tag in re.findall(rb"numFmt [^>]*", styles)
        if (number := re.search(rb'numFmtId="(\d+)"', tag))
        and (zeros := re.search(rb'formatCode="(0{2,30})"', tag))
    }
    cell_styles = re.findall(rb"<(?:\w+:)?xf\b[^>]*", styles.partition(b"cellXfs")[2])
    return {
        index: formats[number[1]]
        for index, tag in enumerate(cell_styles)
        if (number := re.search(rb'numFmtId="(\d+)"', tag)) and number[1] in formats
    }


def _keep_leading_zeros(xml: bytes, widths: Mapping[int, int]) -> bytes:
    def as_shown(cell: re.Match[bytes]) -> bytes:
        width = widths.get(int(cell["style"]))
        return _text_cell(cell, cell["digits"].zfill(width)) if width else cell[0]

    return _WHOLE_NUMBER.sub(as_shown, xml) if widths else xml


def _text_cell(cell: re.Match[bytes], text: bytes) -> bytes:
    tag, attributes = cell["tag"], _CELL_TYPE.sub(b"", cell["attributes"])
    return b'<%sc %s t="str"><%sv>%s</%sv></%sc>' % (tag, attributes, tag, text, tag, tag)


def _close_gaps(file: File, sheets: dict[str, bytes]) -> tuple[dict[str, bytes], dict[int, int]]:
    """Return the sheets without empty rows and columns, if need be, and the rows' numbers."""
    extents = {name: _extent(xml) for name, xml in sheets.items()}
    if not any(extent.has_stray_cells for extent in extents.values()):
        for extent in extents.values():
            _check_size(file, extent.block)
        return sheets, {}
    # All sheets move their rows alike, so that one table gives the old numbers back.
    rows = sorted({row for extent in extents.values() for row in extent.rows})
    new_rows = {row: number for number, row in enumerate(rows, 1)}
    moved = {}
    for name, extent in extents.items():
        if extent.cells:
            _check_size(file, new_rows[extent.rows[-1]] * len(extent.columns))
        moved[name] = _move_cells(sheets[name], new_rows, extent.columns)
    return moved, dict(enumerate(rows, 1))


def _extent(xml: bytes) -> _Extent:
    rows, columns, cells = set(), set(), 0
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[2])
        rows.add(cell[3])
        cells += 1
    return _Extent(sorted(map(int, rows)), sorted(columns, key=_column_number), cells)


def _move_cells(xml: bytes, new_rows: Mapping[int, int], columns: list[bytes]) -> bytes:
    new_columns = {letters: _column_letters(number) for number, letters in enumerate(columns, 1)}
    return _FILLED_CELL.sub(
        lambda cell: b"%s%s%d%s" % (cell[1], new_columns[cell[2]], new_rows[int(cell[3])], cell[4]),
        xml,
    )


def _check_size(file: File, cells: int) -> None:
    if cells > _MOST_CELLS:
        raise file.error(
            f"a sheet spans {cells:,} cells, past the limit of {_MOST_CELLS:,}. Delete stray "
            "cells, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    before, last = divmod(number - 1, 26)
    return (_column_letters(before) if before else b"") + bytes([ord("A") + last])
