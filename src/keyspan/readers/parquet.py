"""Parquet tables, a few rows at a time."""

from collections.abc import Iterator
from contextlib import suppress

from arro3.core import Array, DataType
from arro3.io import read_parquet

from keyspan.readers import records
from keyspan.readers.source import File, Reading

_MAGIC = b"PAR1"


def read(file: File) -> Reading:
    return records.documents(file, _records(file))


def _records(file: File) -> Iterator[records.Placed]:
    remedy = "Write it again, and without gzip around it."
    with file.path.open("rb") as stream:
        stream.seek(max(file.path.stat().st_size - len(_MAGIC), 0))
        if stream.read() != _MAGIC:
            raise file.error(f"it is cut short, or not Parquet. {remedy}")
    number = 0
    try:
        for batch in read_parquet(file.path, batch_size=64):
            for row in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield f"row {number}", dict(zip(batch.column_names, row, strict=True))
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic of the library is no Exception
        raise file.error(f"it is damaged ({error}). {remedy}") from error


def _values(column: Array) -> list[object]:
    """Return a column's values. A time that Python cannot hold is text, or else None."""
    try:
        return list(column.to_pylist())
    except (ValueError, OverflowError, KeyError):  # a year past 9999, or an unknown time zone
        if len(column) > 1:
            return [_values(column.slice(row, 1))[0] for row in range(len(column))]
    with suppress(Exception):  # the library has no narrower class for a cast that fails
        return list(column.cast(DataType.string()).to_pylist())
    return [None]
