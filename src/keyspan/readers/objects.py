"""Documents from Python objects: strings, dicts, and pandas or Polars frames."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, starmap
from pathlib import Path
from typing import Any

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers import records
from keyspan.readers.options import ReadOptions
from keyspan.readers.source import File, Reading, check_length
from keyspan.text.detection import with_file_language

_GIVEN = File(Path(), "The given documents")


def read(source: Any, options: ReadOptions) -> Reading:
    """A frame counts as a file. The items of a list stay independent of each other."""
    is_frame = hasattr(source, "iter_rows") or hasattr(source, "notna")
    return with_file_language(_read(source, options)) if is_frame else _read(source, options)


def _read(source: Any, options: ReadOptions) -> Reading:
    numbered = enumerate(_items(source), 1)
    for is_record, run in groupby(numbered, lambda pair: isinstance(pair[1], Mapping)):
        if is_record:
            yield from _from_records(run, options)
        else:
            yield from starmap(_document, run)


def _items(source: Any) -> Iterable[object]:
    if hasattr(source, "iter_rows"):  # Polars
        return source.iter_rows(named=True)
    if hasattr(source, "notna"):  # pandas, with its several kinds of missing value
        plain = source.astype(object).where(source.notna(), None)
        return plain.to_dict("records") if plain.ndim == 2 else plain
    if isinstance(source, str | bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(
            f"Expected several documents, not one {type(source).__name__}. "
            "Put it in a list, or give a path to keyspan.read."
        )
    return source


def _from_records(numbered: Iterator[tuple[int, Any]], options: ReadOptions) -> Reading:
    first = next(numbered)
    placed = (
        (f"item {number}", {str(name): value for name, value in item.items()})
        for number, item in chain([first], numbered)
    )
    return records.documents(replace(_GIVEN, options=options), placed, first=first[0])


def _document(number: int, item: object) -> Document | InputError:
    if isinstance(item, str) or records.is_missing(item):
        item = Document(records.as_text(item))
    try:
        if not isinstance(item, Document):
            raise InputError(f"this is a {type(item).__name__}. Give a text, a dict or a Document.")
        return check_length(item if item.id else replace(item, id=str(number)))
    except InputError as error:
        return _GIVEN.error(error.message, f"item {number}")
