"""A file to read, as bytes or text, within the limits that every reader keeps."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

from keyspan.document import MOST_CHARACTERS, Document
from keyspan.errors import InputError, option, warn
from keyspan.readers import encoding
from keyspan.readers.options import ReadOptions
from keyspan.text.controls import blank_controls

MOST_AT_ONCE = 100_000_000  # characters of a line or a record, or of a file that is parsed whole
MOST_BYTES = 500_000_000  # of a PDF, or of an office file once unpacked
_MOST_BLANK_LINES = 2_000_000  # in a row; more than a spreadsheet has rows
_CHUNK = 1 << 16
_BOM = "\ufeff"

# A reader yields the error of a bad record, so that its caller can choose to go on.
Reading = Iterator[Document | InputError]


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # as messages call it
    id: str = ""  # of a document that is the whole file
    in_folder: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)

    @cached_property
    def ending(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def notes(self) -> dict[str, list[str]]:
        """How the file is being read, such as {"sheet": ["March", "April"]}."""
        return {}

    def note(self, topic: str, value: object) -> None:
        if value and str(value) not in self.notes.setdefault(topic, []):
            self.notes[topic].append(str(value))

    def is_a(self, kind: str) -> bool:
        """By --input-format, or else by its ending."""
        return kind == (self.options.format or self.ending.lstrip("."))

    def row_id(self, number: int) -> str:
        return f"{self.id}:{number}" if self.in_folder else str(number)

    def error(self, problem: str, place: str = "") -> InputError:
        return InputError(f"{self.name}{place and ', '}{place}: {problem}")

    def open(self) -> IO[bytes]:
        if self.path.suffix.lower() == ".gz":
            return cast(IO[bytes], gzip.open(self.path))
        return self.path.open("rb")

    def content(self) -> bytes:
        with self.open() as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise self.error(too_large())
        return content

    def opening(self) -> str:
        """The start of the text, by which a format is known."""
        return next(self.chunks(), "").lstrip()

    def text(self, limit: int = MOST_AT_ONCE) -> str:
        with self._decoded() as stream:
            text = stream.read(limit + 2).removeprefix(_BOM)
        if len(text) > limit:
            raise self.error(too_long("the text", limit))
        return blank_controls(text)

    def chunks(self) -> Iterator[str]:
        with self._decoded() as stream:
            yield blank_controls(stream.read(_CHUNK).lstrip(_BOM))
            yield from map(blank_controls, iter(partial(stream.read, _CHUNK), ""))

    def lines(self) -> Iterator[str]:
        """The lines with their own endings. Files that were joined keep their marks inside."""
        blank = 0
        with self._decoded() as stream:
            for number, line in enumerate(iter(partial(stream.readline, MOST_AT_ONCE), ""), 1):
                blank = blank + 1 if line.isspace() else 0
                if len(line) == MOST_AT_ONCE:
                    raise self.error(too_long("the line", MOST_AT_ONCE), f"line {number}")
                if blank > _MOST_BLANK_LINES:
                    problem = f"past the limit of {_MOST_BLANK_LINES:,} blank lines. Remove them."
                    raise self.error(problem, f"line {number}")
                yield blank_controls(line.lstrip(_BOM))

    @cached_property
    def _encoding(self) -> str:
        if self.options.encoding:
            return self.options.encoding
        with self.open() as stream:
            sample = encoding.telling_sample(stream)
        name = encoding.likeliest_encoding(sample)
        if name is None:
            raise self.error(
                f"this is not text. Save it as UTF-8, or name its {option('encoding')}."
            )
        if name.startswith("utf"):
            return name
        if encoding.is_partly_utf8(sample):
            return "utf-8"  # so that reading stops at the first line that is not
        warn(
            f"{self.name} is not Unicode, and is read as {name}. If its letters come out "
            f"wrong, name its code page with {option('encoding')}."
        )
        return name

    @contextmanager
    def _decoded(self) -> Iterator[IO[str]]:
        self.note("encoding", self._encoding.removesuffix("-sig"))
        with io.TextIOWrapper(self.open(), self._encoding, newline="") as stream:
            try:
                yield stream
            except UnicodeError as error:
                problem = (
                    f"this is not text in {self._encoding}. Name the file's encoding with "
                    f"{option('encoding')}, or save all of it as UTF-8."
                )
                raise self.error(problem, f"line {self._undecodable_line()}") from error

    def _undecodable_line(self) -> int:
        number = 1
        with (
            io.TextIOWrapper(self.open(), self._encoding, "replace") as marked,
            io.TextIOWrapper(self.open(), self._encoding, "ignore") as dropped,
            suppress(UnicodeError),
        ):
            while (line := marked.readline(_CHUNK)) and line == dropped.readline(_CHUNK):
                number += line.endswith("\n")
        return number


def too_long(what: str, limit: int = MOST_CHARACTERS) -> str:
    return f"{what} is past the limit of {limit:,} characters. Split it into parts."


def too_large() -> str:
    return f"unpacked, it is past the limit of {MOST_BYTES:,} bytes. Split it into parts."


def check_length(document: Document) -> Document:
    if len(document.title) + len(document.text) > MOST_CHARACTERS:
        raise InputError(too_long(f"document {document.id!r}"))
    return document
