"""CSV and TSV, with whichever separator the file uses."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from keyspan.errors import InputError, option
from keyspan.readers import columns, grid
from keyspan.readers.fences import is_fence, without_fences
from keyspan.readers.options import ReadOptions
from keyspan.readers.records import SAMPLE_ROWS
from keyspan.readers.source import MOST_AT_ONCE, File, Reading

_FORCED_TEXT = re.compile(r'\A="([^"]*)"\Z')  # how exports keep Excel from converting a cell
_WOS_HEADER = re.compile(r"PT\t(?:[A-Z][A-Z\d]\t){3}")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


def read(file: File) -> Reading:
    return grid.documents(file, rows(file))


def rows(file: File) -> Iterator[grid.PlacedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_AT_ONCE))
    above = max((file.options.header_row or 0) - 1, 0)
    lines = islice(file.lines(), above, None)
    start = list(islice(lines, SAMPLE_ROWS))
    if _WOS_HEADER.match(next(filter(str.strip, start), "")):
        yield from _unquoted(chain(start, lines), above)
        return
    separator, one_column = _separator(file, [line for line in start if not is_fence(line)])
    for place, row in without_fences(_quoted(chain(start, lines), above, separator, one_column)):
        if isinstance(row, list) and '="' in "".join(row):
            row = [_FORCED_TEXT.sub(r"\1", cell) for cell in row]
        yield place, row


def _quoted(
    lines: Iterator[str], above: int, separator: str, one_column: bool
) -> Iterator[tuple[str, list[str] | InputError]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not one_column, strict=True)
    while True:
        place = f"line {above + reader.line_num + 1}"
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = (
                f"a quoted cell does not end properly by line {above + reader.line_num} ({error}). "
                'Close the quote, and double each quote inside it ("").'
            )
            yield place, InputError(problem)
        else:
            # With one column, a separator can only be part of the text.
            yield place, [separator.join(row)] if one_column and row else row


def _unquoted(lines: Iterator[str], above: int) -> Iterator[grid.PlacedRow]:
    """Web of Science quotes no cell, so a title may start with a quote. Excel adds them again."""
    for number, line in enumerate(lines, above + 1):
        cells = line.rstrip("\r\n").split("\t")
        yield (
            f"line {number}",
            [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells],
        )


class _Fit(NamedTuple):
    """How well a separator cuts the first lines into a table; the first of these counts most."""

    names_text_among_several: bool = False
    names_text: bool = False
    rows_as_wide: float = 0  # as the header, if that has several cells
    width: int = 0


def _separator(file: File, lines: Sequence[str]) -> tuple[str, bool]:
    """The separator, and whether the table has only one column."""
    separators = "\t,;|" if file.is_a("tsv") else ",;\t|"
    fits = {separator: _fit(lines, separator, file.options) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    if fits[separator].width > 1:
        file.note("separator", repr(separator))
    elif file.options.header_row is None:
        _check_one_column(file, lines, separators)
    return separator, fits[separator].width < 2


def _fit(lines: Sequence[str], separator: str, options: ReadOptions) -> _Fit:
    sample = _parsed(lines, separator)
    index, names = grid.header_of(sample, options)
    if not names:
        return _Fit()
    body = [row for row in sample[max(index, 0) :] if row]
    matching = sum(len(row) == len(body[0]) for row in body) / len(body)
    if index < 0 and matching < 0.9:  # with no header, only the rows can show a separator
        return _Fit()
    named, several = columns.names_text(names, options.fields), len(body[0]) > 1
    return _Fit(named and several, named, matching * several, len(body[0]))


def _check_one_column(file: File, lines: Sequence[str], separators: str) -> None:
    """Refuse a file that could as well be a wider table below a title."""
    for separator in separators:
        body = [row for row in _parsed(lines, separator) if row][1:]
        widths = {len(row) for row in body[1:]}
        # In prose, a space follows a comma or a semicolon.
        is_prose = sum(f"{separator} " in line for line in lines) > len(body) / 2
        if len(body) > 2 and len(widths) == 1 and widths != {1} and not is_prose:
            raise file.error(
                f"the first row has one cell, but {separator!r} cuts the others alike. If a title "
                f"stands above the header, give the header's number with {option('header_row')}; "
                f"if there is only one column, give {option('header_row', '1')}."
            )


def _parsed(lines: Sequence[str], separator: str) -> list[list[str]]:
    sample: list[list[str]] = []
    with suppress(csv.Error):
        sample.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return sample
