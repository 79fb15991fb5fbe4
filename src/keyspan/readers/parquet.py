"""Parquet tables, a few rows at a time."""

from collections.abc import Iterator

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
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                number += 1
                yield f"row {number}", dict(zip(batch.column_names, row, strict=True))
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic of the library is no Exception
        raise file.error(f"it is damaged ({error}). {remedy}") from error
