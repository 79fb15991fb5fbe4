"""Cutting the input into shards, and what a worker does with one."""

import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import IO
from uuid import uuid4
from zlib import crc32

from keyspan import writers
from keyspan.document import BATCH_CHARACTERS, Document, batches
from keyspan.errors import InputError
from keyspan.pipeline.routing import Extractor
from keyspan.readers.files import Listing, are_paired, read_files
from keyspan.readers.reader import Reader
from keyspan.readers.source import File
from keyspan.readers.tally import Tally
from keyspan.runtime.workers import Workers
from keyspan.text.checks import warning_of_language

_LARGEST_ON_ONE_MACHINE = 8_000_000  # bytes
_SHARES_ON_ONE_MACHINE = 16


@dataclass(frozen=True)
class Shard:
    """Files for the worker to read, or else documents out of a file that is too large a share."""

    files: Sequence[File] = ()
    documents: Sequence[Document] = ()

    def checksum(self, earlier: int, with_fields: bool) -> int:
        """One number for this shard and all before it, which changes if the input does."""
        parts = [
            f"{file.name} {status.st_size} {status.st_mtime_ns}"
            for file in self.files
            for status in [file.path.stat()]
        ]
        for document in self.documents:
            parts += (
                document.id,
                document.title,
                document.text,
                repr(document.fields) if with_fields else "",
            )
        return crc32("\0".join(parts).encode(errors="surrogatepass"), earlier)


@dataclass(frozen=True)
class Outcome:
    ids: list[str]
    tally: Tally
    content: bytes = b""
    part: Path | None = None  # the file that the worker wrote in place of `content`


@dataclass(frozen=True)
class Task:
    """Turns a shard into lines of output."""

    reader: Reader
    extract: Extractor
    language: str
    format_name: str
    layout: writers.Layout
    parts: Path | None = None  # where a worker that reads files writes its lines
    compress: bool = False

    def __call__(self, shard: Shard) -> Outcome:
        tally = Tally()
        documents = self.read(shard.files, tally) if shard.files else shard.documents
        if shard.files and self.parts:
            part = self.parts / uuid4().hex  # a lost worker may still be writing the same shard
            with part.open("wb") as stream:
                return Outcome(self._write(documents, stream), tally, part=part)
        content = io.BytesIO()
        return Outcome(self._write(documents, content), tally, content.getvalue())

    def read(self, files: Listing, tally: Tally) -> Iterator[Document]:
        reading = read_files(files, self.reader.on_error, tally)
        return warning_of_language(self.reader.documents(reading), self.language)

    def _write(self, documents: Iterable[Document], stream: IO[bytes]) -> list[str]:
        ids = []
        for batch in batches(documents):
            lines = writers.as_lines(batch, self.extract(batch), self.format_name, self.layout)
            stream.write(gzip.compress(lines, 6, mtime=0) if self.compress else lines)
            ids += [document.id for document in batch]
        return ids


def largest_for_a_worker(files: Listing, workers: Workers) -> int:
    """The size in bytes past which a file is too large a share of the work for one worker."""
    total = sum(size for size in map(_size, files) if size is not None)
    if workers.cluster is None:  # whatever the jobs, so that they cannot change the output
        return min(total // _SHARES_ON_ONE_MACHINE, _LARGEST_ON_ONE_MACHINE)
    return int(1.5 * total / max(2, workers.count()))


def plan(files: Listing, task: Task, tally: Tally, largest: int) -> Iterator[Shard]:
    apart = not are_paired(files)

    def is_small(file: File | InputError) -> bool:
        return apart and (size := _size(file)) is not None and size <= largest

    for are_small, run in groupby(files, is_small):
        if are_small:
            yield from _bundles(file for file in run if isinstance(file, File))
        else:
            yield from (Shard((), batch) for batch in batches(task.read(list(run), tally)))


def _bundles(files: Iterable[File]) -> Iterator[Shard]:
    bundle, size = [], 0
    for file in files:
        bundle.append(replace(file, path=file.path.absolute()))
        size += _size(file) or 0
        if size >= BATCH_CHARACTERS:
            yield Shard(bundle)
            bundle, size = [], 0
    if bundle:
        yield Shard(bundle)


def _size(file: File | InputError) -> int | None:
    """None if a worker could not open it, as with the private copy of a pipe."""
    if isinstance(file, File) and file.path == Path(file.name):
        with suppress(OSError):
            return file.path.stat().st_size
    return None
