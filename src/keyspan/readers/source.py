"""A file to read, the options for reading it, and the limits that every reader keeps."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from keyspan.document import Document
from keyspan.errors import InputError

MOST_CHARACTERS = 50_000_000
# Guessing among all code pages misreads short texts, so only the ones in common use compete.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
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

    @property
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

    def text(self) -> str:
        with self._decoded() as stream:
            text = stream.read(MOST_CHARACTERS + 1)
        if len(text) > MOST_CHARACTERS:
            raise self.error(too_long("the text"))
        return text

    def lines(self) -> Iterator[str]:
        """The lines with their own endings, one at a time."""
        with self._decoded() as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MOST_CHARACTERS), ""), 1):
                if len(line) == MOST_CHARACTERS:
                    raise self.error(too_long("the line"), f"line {number}")
                yield line

    @contextmanager
    def _decoded(self) -> Iterator[IO[str]]:
        from charset_normalizer import from_bytes

        with self.open() as stream:
            sample = stream.read(_SAMPLE_BYTES)
            if len(sample) == _SAMPLE_BYTES:  # end between two characters
                sample = sample[: max(sample.rfind(b"\n"), sample.rfind(b" "))] or sample
            match = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0).best()
            remedy = "Save it as UTF-8 text."
            if match is None or "\0" in str(match):
                raise self.error(f"this is not text in a known encoding. {remedy}")
            stream.seek(0)
            encoding = "utf_8_sig" if match.encoding in ("ascii", "utf_8") else match.encoding
            try:
                yield io.TextIOWrapper(stream, encoding, newline="")
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 30, 0) : error.end + 10]
                raise self.error(f"the encoding changes near {near!r}. {remedy}") from error


def too_long(what: str) -> str:
    return f"{what} is past the limit of {MOST_CHARACTERS:,} characters. Split it into parts."
