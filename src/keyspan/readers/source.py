"""A file to read, the options for reading it, and the limits that every reader keeps."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, cast

from charset_normalizer import CharsetMatch, from_bytes

from keyspan.document import MOST_CHARACTERS, Document
from keyspan.errors import InputError

MOST_AT_ONCE = 100_000_000  # characters of a line, or of a file that is parsed whole
MOST_BYTES = 500_000_000  # of a PDF, or of an office file once unpacked
_MOST_BLANK_LINES = 2_000_000  # in a row; more than a spreadsheet has rows
# Guessing among all code pages misreads short texts, so only these compete, likeliest first.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "cp1251", "utf_16_le"]
_SAMPLE_BYTES = 4_000_000

# A reader yields the error of a bad record, so that its caller can choose to go on.
Reading = Iterator[Document | InputError]


@dataclass(frozen=True)
class Fields:
    """The columns that the user named."""

    text: tuple[str, ...] = ()
    title: str | None = None
    id: str | None = None
    keyphrases: str | None = None


@dataclass(frozen=True)
class File:
    path: Path
    name: str  # as messages call it
    id: str = ""  # of a document that is the whole file
    in_folder: bool = False

    @cached_property
    def ending(self) -> str:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def row_id(self, number: int) -> str:
        return f"{self.id}:{number}" if self.in_folder else str(number)

    def error(self, problem: str, place: str = "") -> InputError:
        return InputError(f"{self.name}{place and ', '}{place}: {problem}")

    def open(self) -> IO[bytes]:
        if self.path.suffix.lower() == ".gz":
            return cast(IO[bytes], gzip.open(self.path))
        return self.path.open("rb")

    def text(self, limit: int = MOST_AT_ONCE) -> str:
        with self._decoded() as stream:
            text = stream.read(limit + 1)
        if len(text) > limit:
            raise self.error(too_long("the text", limit))
        return text

    def lines(self) -> Iterator[str]:
        """The lines with their own endings, one at a time."""
        blank = 0
        with self._decoded() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MOST_AT_ONCE), ""), 1):
                blank = blank + 1 if line.isspace() else 0
                if len(line) == MOST_AT_ONCE:
                    raise self.error(too_long("the line", MOST_AT_ONCE), f"line {number}")
                if blank > _MOST_BLANK_LINES:
                    problem = f"past the limit of {_MOST_BLANK_LINES:,} blank lines. Remove them."
                    raise self.error(problem, f"line {number}")
                yield line

    def content(self) -> bytes:
        with self.open() as stream:
            content = stream.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise self.error(too_large())
        return content

    @contextmanager
    def _decoded(self) -> Iterator[IO[str]]:
        with self.open() as stream:
            sample = stream.read(_SAMPLE_BYTES)
            if len(sample) == _SAMPLE_BYTES:  # end between two characters
                sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b" "))] or sample
            matches = from_bytes(
                sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
            )
            match = min(matches, key=_unlikeliness, default=None)
            remedy = "Save it as UTF-8 text."
            if match is None or _is_binary(match):
                raise self.error(f"this is not text in a known encoding. {remedy}")
            stream.seek(0)
            encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
            try:
                yield io.TextIOWrapper(stream, encoding, newline="")
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 30, 0) : error.end + 10]
                raise self.error(f"the encoding changes near {near!r}. {remedy}") from error


def _unlikeliness(match: CharsetMatch) -> tuple[bool, bool, int]:
    """The library's own order goes by language, and takes "Café" or an emoji for Russian."""
    place = min(_ENCODINGS.index(name) for name in match.could_be_from_charset)
    return _is_binary(match), place > 0 and not match.bom and match.chaos > 0.5, place


def _is_binary(match: CharsetMatch) -> bool:
    return str(match).count("\0") > max(1, len(str(match)) / 10)


def too_long(what: str, limit: int = MOST_CHARACTERS) -> str:
    return f"{what} is past the limit of {limit:,} characters. Split it into parts."


def too_large() -> str:
    return f"unpacked, it is past the limit of {MOST_BYTES:,} bytes. Split it into parts."


def check_length(document: Document) -> Document:
    if len(document.title) + len(document.text) > MOST_CHARACTERS:
        raise InputError(too_long(f"document {document.id!r}"))
    return document
