"""CSV with one row a document, safe to open in a spreadsheet."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TextIO

from keyspan.document import Document, Keyphrase
from keyspan.writers import Layout, reasons

Row = dict[str, str]

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    row = cells(layout.columns(document)) | {"keyphrases": _cell(list(map(_name, keyphrases)))}
    if layout.explain:
        row["why"] = "\n".join(
            f"{_name(keyphrase)}: {reasons(keyphrase)}" for keyphrase in keyphrases
        )
    return json.dumps(row) + "\n"


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    rows, last = map(json.loads, lines), layout.last_columns
    if not layout.keep_fields:
        first = list(islice(rows, 1))  # a run that fails at once writes nothing
        names = ["id", *(["title", "text", "doi"] if layout.include_text else []), *last]
        write_rows(chain(first, rows), names, stream, layout)
        return
    # A later document may bring a new column, so the header is known only at the end.
    with tempfile.TemporaryFile("w+") as spool:
        seen = {"id": None}
        for row in rows:
            seen |= dict.fromkeys(row)
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        names = [*(name for name in seen if name not in last), *last]
        write_rows(map(json.loads, spool), names, stream, layout)


def write_rows(rows: Iterator[Row], names: list[str], stream: TextIO, layout: Layout) -> None:
    listed = ([row.get(name, "") for name in names] for row in rows)
    write_cells(chain([names], listed), stream, layout.to_file)


def write_cells(rows: Iterable[list[str]], stream: TextIO, to_file: bool = True) -> None:
    if to_file:
        stream.write("\ufeff")  # without it Excel does not take the file for UTF-8
    csv.writer(stream).writerows(map(_inert, rows))


def cells(values: Mapping[str, object]) -> Row:
    return {name: _cell(value) for name, value in values.items()}


def _inert(row: Iterable[str]) -> list[str]:
    """An apostrophe makes a spreadsheet take as text what it would run as a formula."""
    return [
        f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell for cell in row
    ]


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):  # a semicolon inside an item would make two of it
        return "; ".join(_cell(item).replace(";", ",") for item in value)
    return "" if value is None else str(value)


def _name(keyphrase: Keyphrase) -> str:
    name = keyphrase.label or keyphrase.phrase
    name += f" [{keyphrase.type}]" if keyphrase.type else ""
    return name + " (negated)" * keyphrase.negated
