"""Tells a table from prose in a file whose ending says neither, such as Excel's ".txt"."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice
from typing import Literal

from keyspan.readers import columns
from keyspan.readers.options import Fields

_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 3
_LEAST_SHARE_ALIKE = 0.9
_MOST_NAME_WORDS = 8
# What stands before a tab in prose or a log: an indent, a bullet, a number, a label or a time.
_LINE_OPENER = re.compile(r"\W*|o|\(?\w{1,3}[.)]|[\d.]+\.\d*|.*:|.*\d:\d\d.*")

Verdict = Literal["table", "unsure", "prose"]
Rows = list[list[str]]


def judge(opening: str, fields: Fields) -> Verdict:
    """Return "table" if rows line up under known column names, and "unsure" under others."""
    verdicts = set()
    for separator in "\t,;|":
        rows = _rows(opening, separator)
        for start in range(min(len(rows) - 1, _MOST_TITLE_ROWS + 1)):
            header, *body = rows[start:]
            if _line_up(header, body):
                verdicts.add(_verdict(header, body, separator, start > 0, fields))
                break
    return "table" if "table" in verdicts else "unsure" if "unsure" in verdicts else "prose"


def _rows(opening: str, separator: str) -> Rows:
    rows: Rows = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(opening, newline=""), delimiter=separator)
        rows.extend(islice(filter(any, reader), _SAMPLE_ROWS))
    return rows


def _line_up(header: list[str], body: Rows) -> bool:
    if len(body) > 1 and len(body[-1]) < len(header):
        body = body[:-1]  # the sample may end inside a row
    alike = sum(len(row) == len(header) for row in body)
    return len(header) > 1 and alike >= _LEAST_SHARE_ALIKE * len(body)


def _verdict(
    header: list[str], body: Rows, separator: str, is_below_title: bool, fields: Fields
) -> Verdict:
    are_names = all(len(cell.split()) <= _MOST_NAME_WORDS for cell in header)
    # A sentence has a space after its commas, and a program writes none.
    is_spaced = separator != "\t" and any(cell.startswith(" ") for cell in header[1:])
    if are_names and columns.count_known(header, fields) > 1:
        return "table"
    if is_below_title or is_spaced:
        return "prose"
    if are_names and columns.names_text(header, fields):
        return "table"
    if len(body) < 2 or _LINE_OPENER.fullmatch(header[0][:100].strip()):
        return "prose"
    has_digits = any(map(str.isdigit, "".join(header)))
    is_header = are_names and all(header[1:]) and "".join(header).isascii() and not has_digits
    return "unsure" if separator == "\t" or is_header else "prose"
