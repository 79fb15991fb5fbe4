"""CSV and TSV, with whichever separator the file uses."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from keyspan.readers import columns, grid
from keyspan.readers.records import SAMPLE_ROWS
from keyspan.readers.source import MOST_CHARACTERS, Fields, File, Reading


def read(file: File, fields: Fields) -> Reading:
    return grid.documents(file, rows(file, fields), fields)


def rows(file: File, fields: Fields) -> Iterator[tuple[str, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    lines = file.lines()
    start = list(islice(lines, SAMPLE_ROWS))
    separators = "\t,;|" if file.ending == ".tsv" else ",;\t|"
    fits = {separator: _fit(start, separator, fields) for separator in separators}
    separator = max(fits, key=fits.__getitem__)
    one_column = not fits[separator][1]
    reader = csv.reader(
        chain(start, lines), delimiter=separator, skipinitialspace=not one_column, strict=True
    )
    line = 1
    try:
        for row in reader:
            # With one column, a separator can only be part of the text.
            yield f"line {line}", [separator.join(row)] if one_column and row else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise file.error(
            f"a quoted cell does not end properly ({error}). "
            'Close the quote, and double each quote inside it ("").',
            f"line {line}",
        ) from error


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
