"""Parquet, with the rows of `frames.py`. The input's own columns are kept as text."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TextIO

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import write_parquet

from keyspan.document import Document, Keyphrase
from keyspan.writers import Layout, reasons, spreadsheet
from keyspan.writers.frames import COLUMNS, rows_of

_ROWS = 50_000
_TYPES = {
    str: DataType.string(),
    int: DataType.int64(),
    float: DataType.float64(),
    bool: DataType.bool(),
}


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    given = spreadsheet.cells(layout.columns(document))
    ours = {*COLUMNS, "why"} - {"id"}
    given = {f"input_{name}" if name in ours else name: value for name, value in given.items()}
    rows = [dict(zip(COLUMNS, row, strict=True)) for row in rows_of(document.id, keyphrases)]
    for row, keyphrase in zip(rows, keyphrases if layout.explain else (), strict=False):
        row["why"] = reasons(keyphrase)
    return json.dumps([given, rows]) + "\n"


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    kinds = COLUMNS | ({"why": str} if layout.explain else {})
    # A later document may bring a new column, so the schema is known only at the end.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        for line in lines:
            kinds |= dict.fromkeys(json.loads(line)[0], str)
            spool.write(line)
        spool.seek(0)
        schema = Schema([Field(name, _TYPES[kind]) for name, kind in kinds.items()])
        rows = (given | row for given, own in map(json.loads, spool) for row in own)

        def batches() -> Iterator[RecordBatch]:
            while some := list(islice(rows, _ROWS)):
                arrays = [
                    Array([_stored(row.get(name)) for row in some], _TYPES[kind])
                    for name, kind in kinds.items()
                ]
                yield RecordBatch(arrays, schema=schema)

        write_parquet(RecordBatchReader.from_batches(schema, batches()), stream.buffer)


def _stored(value: object) -> object:
    """Arrow takes no lone surrogate, so one comes out as its escape."""
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
