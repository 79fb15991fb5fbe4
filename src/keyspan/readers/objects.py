"""Documents from Python objects: strings, dicts, and pandas or Polars frames."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, starmap
from pathlib import Path
from typing import Any

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers import records
from keyspan.readers.columns import ID_NAMES, find
from keyspan.readers.options import ReadOptions
from keyspan.readers.source import File, Reading, check_length
from keyspan.text.detection import with_file_language

_GIVEN = File(Path(), "The given documents")


def read(source: Any, options: ReadOptions) -> Reading:
    """A frame counts as a file. The items of a list stay independent of each other."""
    if hasattr(source, "iter_rows"):  # Polars
        return with_file_language(_read(source.iter_rows(named=True), options))
    if hasattr(source, "notna"):
        return with_file_language(_from_pandas(source, options))
    return _read(source, options)


def _from_pandas(frame: Any, options: ReadOptions) -> Reading:
    """Yield a frame's or a series's documents, each with its label in the index."""
    index, levels = frame.index, tuple(frame.index.names)
    plain = frame.astype(object).where(frame.notna(), None)  # it has several missing values
    rows = plain.to_dict("records") if plain.ndim == 2 else list(plain)
    names = list(map(str, frame.columns)) if plain.ndim == 2 else []
    named_levels = [level for level in levels if level is not None and str(level) not in names]
    for level in named_levels if plain.ndim == 2 else ():
        for row, value in zip(rows, index.get_level_values(level), strict=True):
            row[level] = value
    has_ids = options.fields.id or find([*names, *map(str, named_levels)], ID_NAMES)
    index_gives_ids = not (has_ids and names) and (any(levels) or index.dtype.kind not in "iu")
    for label, item in zip(index, _read(rows, options), strict=True):
        if isinstance(item, Document):
            name = ":".join(map(str, label)) if isinstance(label, tuple) else str(label)
            item = replace(
                item, id=name if index_gives_ids else item.id, frame_index=(label, levels)
            )
        yield item


def _read(source: Any, options: ReadOptions) -> Reading:
    numbered = enumerate(_items(source), 1)
    for is_record, run in groupby(numbered, lambda pair: isinstance(pair[1], Mapping)):
        if is_record:
            yield from _from_records(run, options)
        else:
            yield from starmap(_document, run)


def _items(source: Any) -> Iterable[object]:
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
