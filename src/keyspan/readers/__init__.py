"""Documents from files, folders and Python objects, with one module for each format."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from keyspan.document import Document
from keyspan.errors import OptionError, warn
from keyspan.readers import embedded, objects
from keyspan.readers.files import read_paths
from keyspan.readers.source import Fields, Reading

# Strings, dicts or Documents, or a pandas or Polars frame.
Source = Iterable[Any]

_IDS_WATCHED = 100_000


def read(
    *sources: str | PathLike[str] | Source,
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrase_field: str | None = None,
    embedded_keywords: Literal["keep", "strip", "label"] = "keep",
    on_error: Literal["stop", "skip"] | None = None,
    ignore: Collection[str | PathLike[str]] = (),
) -> Iterator[Document]:
    """The documents of files, folders, iterables and frames, one at a time.

    A string is a path, or `-` for standard input; strings inside an iterable are texts.
    `ignore` names files in the folders that are not to be read.
    """
    _check_choice("embedded_keywords", embedded_keywords, ("keep", "strip", "label"))
    _check_choice("on_error", on_error, ("stop", "skip", None))
    text = (text_field,) if isinstance(text_field, str) else tuple(text_field)
    fields = Fields(text, title_field, id_field, keyphrase_field)
    readings: list[Reading] = []
    for are_paths, run in groupby(sources, lambda source: isinstance(source, str | PathLike)):
        given: list[Any] = list(run)
        if are_paths:
            readings.append(read_paths(given, fields, on_error, [Path(one) for one in ignore]))
        else:
            readings += [objects.read(source, fields) for source in given]
    documents = _watching_ids(_settled(chain(*readings), on_error == "skip"))
    if embedded_keywords == "keep":
        return documents
    return (embedded.take_out(one, as_labels=embedded_keywords == "label") for one in documents)


def as_documents(source: Source) -> Iterator[Document]:
    return _settled(objects.read(source, Fields()), skip=False)


def _settled(reading: Reading, skip: bool) -> Iterator[Document]:
    for item in reading:
        if isinstance(item, Document):
            yield item
        elif skip:
            warn(f"Skipped {item}")
        else:
            raise item


def _watching_ids(documents: Iterator[Document]) -> Iterator[Document]:
    """Warn of the first repeated id. Only the first ids are kept, so memory stays bounded."""
    seen: set[str] = set()
    for document in documents:
        yield document
        if document.id in seen:
            warn(
                f"The id {document.id!r} occurs more than once; each document keeps its own line. "
                "To tell them apart, name another column with --id-field."
            )
            break
        if len(seen) < _IDS_WATCHED:
            seen.add(document.id)
    yield from documents


def _check_choice(name: str, value: object, allowed: tuple[str | None, ...]) -> None:
    if value not in allowed:
        raise OptionError(f"{name} is {value!r}. Choose one of: {', '.join(map(repr, allowed))}.")
