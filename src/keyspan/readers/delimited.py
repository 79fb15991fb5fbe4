"""CSV and TSV, with whichever separator the file uses."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from keyspan.errors import InputError
from keyspan.readers import columns, grid
from keyspan.readers.records import SAMPLE_ROWS
from keyspan.readers.source import MOST_AT_ONCE, Fields, File, Reading


def read(file: File, fields: Fields) -> Reading:
    return grid.documents(file, rows(file, fields), fields)


def rows(file: File, fields: Fields) -> Iterator[grid.PlacedRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_AT_ONCE))
    lines = file.lines()
    start = list(islice(lines, SAMPLE_ROWS))
    separators = "\t,;|" if file.ending == ".tsv" else ",;\t|"
    fits = {separator: _fit(start, separator, fields) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    one_column = not fits[separator][1]
    reader = csv.reader(
        chain(start, lines), delimiter=separator, skipinitialspace=not one_column, strict=True
    )
    while True:
        line = reader.line_num + 1
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = (
                f"a quoted cell does not end properly by line {reader.line_num} ({error}). "
                'Close the quote, and double each quote inside it ("").'
            )
            yield f"line {line}", InputError(problem)
        else:
            # With one column, a separator can only be part of the text.
            yield f"line {line}", [separator.join(row)] if one_column and row else row


def _fit(lines: Sequence[str], separator: str, fields: Fields) -> tuple[bool, float, int]:
    """Whether a header names the text, the share of rows as wide as it, and its width."""
    sample: list[list[str]] = []
    with suppress(csv.Error):
        sample.extend(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    index = grid.find_header(sample, fields)
    if index is None:
        return False, 0, 0
    header, body = sample[index], [row for row in sample[index:] if row]
    matching = sum(len(row) == len(header) for row in body) / len(body)
    return columns.names_text(header, fields), matching * (len(header) > 1), len(header)
