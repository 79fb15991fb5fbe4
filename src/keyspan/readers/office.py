"""Checks on the zip archives that Word, Excel and OpenDocument files are."""

import io
import re
import zipfile

from keyspan.errors import warn
from keyspan.readers.source import MOST_BYTES, File, too_large

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_MOST_RATIO, _SMALL = 100, 20_000_000  # XML packs about ten to one
_MOST_CELLS = 50_000_000
_CELL = re.compile(rb'<(?:\w+:)?c [^>]{0,99}?\br="([A-Z]{1,3})(\d{1,7})"[^>/]{0,99}>')
# A program that writes a formula leaves its value for Excel or LibreOffice to work out.
_FORMULA = re.compile(rb"</(?:\w+:)?f>|table:formula=")
_UNCALCULATED = re.compile(
    rb'<(?:\w+:)?c (?![^>]{0,99}t="str")[^>]{0,99}><(?:\w+:)?f\b[^<]*+</(?:\w+:)?f>'
    rb"(?:<(?:\w+:)?v ?/>|<(?:\w+:)?v></(?:\w+:)?v>)?</"
    rb"|<table:table-cell(?![^<>]*value-type)[^<>]*table:formula=[^<>]*/>"
)
_CHUNK = 1 << 22


def checked_archive(file: File) -> io.BytesIO:
    """The file's content, unless it is locked, damaged, or would unpack to too much."""
    content = file.content()
    if content.startswith(_OLD_OR_LOCKED):
        raise file.error(
            f"it is locked, or in an older format. Save it as {file.ending} without a password."
        )
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MOST_BYTES:
                raise file.error(too_large())
            if size > max(_SMALL, _MOST_RATIO * len(content)):
                raise file.error(
                    f"it unpacks to {size:,} bytes, past the limit of {_MOST_RATIO} times its "
                    "size. Save it as text or CSV."
                )
            for name in archive.namelist():
                if name.endswith((".xml", ".rels")):
                    _check_part(file, archive, name)
    except (zipfile.BadZipFile, RuntimeError, ValueError) as error:
        raise damaged(file, error) from error
    return io.BytesIO(content)


def damaged(file: File, cause: BaseException) -> Exception:
    return file.error(f"it is damaged, or no {file.ending} file ({cause}). Open and save it again.")


def _check_part(file: File, archive: zipfile.ZipFile, name: str) -> None:
    rows = columns = uncalculated = 0
    with archive.open(name) as part:
        while chunk := part.read(_CHUNK):
            if b"<!ENTITY" in chunk:
                raise file.error("it declares XML entities, which are not read. Save it again.")
            # A sheet is read as one block, so a stray cell far out would take all the memory.
            if cells := _CELL.findall(chunk):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if _FORMULA.search(chunk):
                uncalculated += len(_UNCALCULATED.findall(chunk))
    if uncalculated:
        warn(
            f"{file.name}: {uncalculated:,} cells hold a formula without its value, and read as "
            "empty. Open the workbook in Excel or LibreOffice, and save it."
        )
    if rows * columns > _MOST_CELLS:
        raise file.error(
            f"a sheet spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{_MOST_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
