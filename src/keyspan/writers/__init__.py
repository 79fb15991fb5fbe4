"""Writing each document's keyphrases, with one module for each format."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import repeat
from pathlib import Path
from types import ModuleType
from typing import IO, TextIO, cast

from keyspan.document import Document, Keyphrase
from keyspan.errors import OptionError, option
from keyspan.phrase_columns import Found, PhraseColumns
from keyspan.runtime.atomic import replacing

Results = Iterable[tuple[Document, list[Keyphrase]]]

# A lone surrogate from the input comes out as its escape, which is also valid JSON.
_SURROGATES = "backslashreplace"
_WRITERS = {
    "table": "terminal",
    "jsonl": "json_lines",
    "csv": "spreadsheet",
    "html": "page",
    "parquet": "parquet",
    "annif": "annif",
    "annif-json": "annif_json",
}
_ENDINGS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".txt": "table",
    ".html": "html",
    ".htm": "html",
}
_ANNIF_ENDINGS = {"annif": (".tsv",), "annif-json": (".jsonl", ".ndjson", ".json")}
# Other programs take a file with one of these endings for a format that `extract` never writes.
_OTHER_ENDINGS = (
    *(".tsv", ".xlsx", ".xls", ".ods", ".doc", ".docx", ".pdf", ".xml", ".graphml", ".arff"),
    *(".ttl", ".rdf", ".nt", ".ris", ".bib", ".zip", ".bz2", ".xz", ".zst"),
)


@dataclass(frozen=True)
class Layout:
    """What to write beside the keyphrases."""

    include_text: bool = False
    keep_fields: bool = False
    to_file: bool = False
    language: str = "en"
    explain: bool = False

    @property
    def last_columns(self) -> tuple[str, ...]:
        return ("keyphrases", "why") if self.explain else ("keyphrases",)

    def columns(self, document: Document) -> dict[str, object]:
        """All that comes before the keyphrases. An input column never displaces one of ours."""
        own: dict[str, object] = {"id": document.id}
        if self.include_text:
            own |= {"title": document.title, "text": document.text}
            own |= {"doi": document.doi} if document.doi else {}
        for name, value in document.fields.items() if self.keep_fields else ():
            if name not in own or str(own[name]).strip() != str(value).strip():
                while name in own or name in self.last_columns:
                    name = f"input_{name}"
                own[name] = value
        return own


def reasons(keyphrase: Keyphrase) -> str:
    return ", ".join(f"{reason.effect:+.2f} {reason.feature}" for reason in keyphrase.why)


def ending_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def choose_format(asked: str | None, output: Path | None) -> str:
    """Return the format that was asked for, or else the one that suits the output."""
    if asked:
        if output:
            endings = [ending for ending, name in _ENDINGS.items() if name == asked]
            check_ending(output, asked, _ANNIF_ENDINGS.get(asked, endings))
        return asked
    if output is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    ending = ending_of(output)
    if ending and ending not in _ENDINGS:
        raise OptionError(
            f"Cannot tell a format from the name {output}. End it in one of {' '.join(_ENDINGS)}, "
            f"or give {option('format')}."
        )
    return _ENDINGS.get(ending, "jsonl")


def check_ending(output: Path, format_name: str, endings: Sequence[str]) -> None:
    """Refuse a file whose name promises another format. `endings` are the format's own."""
    ending = ending_of(output)
    if ending not in endings and ending in (*_ENDINGS, *_OTHER_ENDINGS):
        raise OptionError(
            f"{output} ends in {ending}, which is not the format of "
            f"{option('format', format_name)}. End the name in {endings[0]}, or choose another "
            "format."
        )


def is_compressed(output: Path) -> bool:
    return output.suffix.lower() == ".gz"


def as_lines(
    documents: Sequence[Document], found: Found, format_name: str, layout: Layout
) -> bytes:
    """The part of the writing that workers can share: a line for each document."""
    writer = _writer(format_name)
    if format_name == "jsonl" and isinstance(found, PhraseColumns):
        text: str = writer.as_lines(documents, found, layout)
    else:
        text = "".join(map(writer.as_line, documents, found, repeat(layout)))
    return text.encode(errors=_SURROGATES)


def lines_of(content: bytes) -> Iterator[str]:
    return map(bytes.decode, io.BytesIO(content))


def write(lines: Iterable[str], format_name: str, output: Path | None, layout: Layout) -> None:
    """Write to a file, which is replaced only when all is written, or to standard output."""
    with destination(output) as stream:
        _writer(format_name).write(lines, stream, layout)


def _writer(format_name: str) -> ModuleType:
    return import_module(f"keyspan.writers.{_WRITERS[format_name]}")


@contextmanager
def destination(output: Path | None) -> Iterator[TextIO]:
    with ExitStack() as stack:
        binary: IO[bytes] = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
        if output and is_compressed(output):
            binary = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, binary, 0)))
        stream = io.TextIOWrapper(binary, "utf-8", _SURROGATES, newline="")
        try:
            yield stream
        finally:
            stream.detach()
