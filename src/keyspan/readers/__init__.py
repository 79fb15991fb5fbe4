"""Documents from files, folders and Python objects, with one module for each format."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from keyspan.document import Document
from keyspan.readers import objects
from keyspan.readers.reader import IdWatch, Reader
from keyspan.readers.tally import Tally

# Strings, dicts or Documents, or a pandas or Polars frame.
Source = Iterable[Any]
EmbeddedKeywords = Literal["keep", "strip", "label"]
OnError = Literal["stop", "skip"]
# A file, or else phrases, dicts of phrase, variants and type, and the `Path`s of files.
PhraseList = str | PathLike[str] | Iterable[str | PathLike[str] | Mapping[str, object]]


def read(
    *sources: str | PathLike[str] | Source,
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrase_field: str | None = None,
    embedded_keywords: EmbeddedKeywords | None = None,
    on_error: OnError | None = None,
    ignore: Collection[str | PathLike[str]] = (),
    input_format: str | None = None,
    encoding: str | None = None,
    sheet: str | int | Sequence[str | int] = (),
    header_row: int | None = None,
) -> Iterator[Document]:
    """Read documents, one at a time.

    Args:
        sources: Paths of files and folders, or "-" for standard input; iterables of texts, dicts
            or `Document`s; pandas or Polars frames.
        text_field: The column or columns of the text, if their names do not tell.
        title_field, id_field, keyphrase_field: Likewise.
        embedded_keywords: What to do with a "Keywords:" line in a text: "keep" it, "strip" it, or
            strip it and take it as the document's "label"s. By default it stays, but `train` and
            `evaluate` strip one that holds the document's keyphrases.
        on_error: Whether to "stop" at an unreadable file or record, or "skip" it with a warning.
            By default, only files that were found in a folder are skipped.
        ignore: Files in the folders that are not to be read.
        input_format: The format of all the files, such as "csv" or "ris", whatever their endings.
        encoding: Their encoding, such as "cp1250".
        sheet: The sheet or sheets of a workbook, by name or by number from 1.
        header_row: The number of a table's header row, from 1, or 0 if it has none.

    Returns:
        The documents, in order.

    Raises:
        InputError: A file is missing or cannot be read. The message names the place and a remedy.
        OptionError: An argument has a value that is not allowed.

    Example:
        >>> rows = [{"wo": "W1", "remarks": "pump leaking"}]
        >>> [(one.id, one.text) for one in keyspan.read(rows, id_field="wo", text_field="remarks")]
        [('W1', 'pump leaking')]
    """
    reader = Reader.of(
        *(text_field, title_field, id_field, keyphrase_field, embedded_keywords, on_error),
        *(input_format, encoding, sheet, header_row),
    )
    readings: list[Iterator[Document]] = []
    for are_paths, run in groupby(sources, lambda source: isinstance(source, str | PathLike)):
        given: list[Any] = list(run)
        if are_paths:
            readings.append(reader.from_paths(given, [Path(path) for path in ignore], Tally()))
        else:
            readings += [reader.documents(objects.read(item, reader.options)) for item in given]
    return IdWatch().over(chain(*readings))


def as_documents(source: Source, reader: Reader | None = None) -> Iterator[Document]:
    reader = reader or Reader()
    return reader.documents(objects.read(source, reader.options))
