"""Documents from files, folders and Python objects, with one module for each format."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers.files import read_paths
from keyspan.readers.source import Fields

Source = Iterable[Document | str]


def read(
    *sources: str | Path,
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    id_field: str | None = None,
    keyphrase_field: str | None = None,
) -> Iterator[Document]:
    """The documents of files and folders, one at a time. `-` is standard input."""
    text = (text_field,) if isinstance(text_field, str) else tuple(text_field)
    for item in read_paths(sources, Fields(text, title_field, id_field, keyphrase_field)):
        if isinstance(item, InputError):
            raise item
        yield item


def as_documents(source: Source) -> Iterator[Document]:
    for number, item in enumerate(source, 1):
        yield Document(item, str(number)) if isinstance(item, str) else item
