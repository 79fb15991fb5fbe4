"""The options of reading, and what they do to the documents of any source."""

import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from keyspan.document import Document
from keyspan.errors import OptionError, option, warn
from keyspan.readers import formats
from keyspan.readers.files import listed, read_files
from keyspan.readers.options import Fields, ReadOptions
from keyspan.readers.source import Reading
from keyspan.readers.tally import Tally

_IDS_WATCHED = 100_000
_MOST_HEADER_ROW = 1_000_000


@dataclass(frozen=True)
class Reader:
    options: ReadOptions = field(default_factory=ReadOptions)
    embedded_keywords: str | None = None
    on_error: str | None = None

    @classmethod
    def of(
        cls,
        text_field: str | Sequence[str] | None,
        title_field: str | None,
        id_field: str | None = None,
        keyphrase_field: str | None = None,
        embedded_keywords: str | None = None,
        on_error: str | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        sheet: str | int | Sequence[str | int] | None = None,
        header_row: int | None = None,
    ) -> Self:
        _check_choice("embedded_keywords", embedded_keywords, ("keep", "strip", "label", None))
        _check_choice("on_error", on_error, ("stop", "skip", None))
        if header_row is not None and header_row not in range(_MOST_HEADER_ROW):
            raise OptionError(
                f"{option('header_row')} is {header_row!r}. Give a row's number from 1, or 0 for "
                "no header."
            )
        fields = Fields(_several(text_field), title_field, id_field, keyphrase_field)
        options = ReadOptions(
            fields,
            _known_format(input_format),
            _known_encoding(encoding),
            _several(sheet),
            header_row,
        )
        return cls(options, embedded_keywords, on_error)

    def from_paths(
        self, paths: Sequence[str | Path], ignored: Collection[Path], tally: Tally
    ) -> Iterator[Document]:
        with listed(paths, self.options, ignored) as files:
            yield from self.documents(read_files(files, self.on_error, tally))
        tally.report()

    def documents(self, reading: Reading) -> Iterator[Document]:
        for item in reading:
            if not isinstance(item, Document):
                if self.on_error != "skip":
                    raise item
                warn(f"Skipped {item.message}")
            elif self.embedded_keywords is None:
                yield item
            elif self.embedded_keywords == "keep":
                yield replace(item, keeps_keywords=True)
            else:
                from keyspan.readers.embedded import take_out
                from keyspan.readers.listed_gold import without_gold_lists

                as_labels = self.embedded_keywords == "label"
                yield without_gold_lists(take_out(replace(item, keeps_keywords=False), as_labels))


class IdWatch:
    """Warns of the first repeated id. Only the first ids are kept, so memory stays bounded."""

    def __init__(self) -> None:
        self._seen: set[str] | None = set()

    def see(self, name: str) -> None:
        if self._seen is None:
            return
        if name in self._seen:
            self._seen = None
            warn(
                f"The id {name!r} occurs more than once; each document keeps its own line. To "
                f"tell them apart, name another column with {option('id_field')}."
            )
        elif len(self._seen) < _IDS_WATCHED:
            self._seen.add(name)

    def over(self, documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            yield document
            self.see(document.id)


def _check_choice(name: str, value: object, allowed: tuple[str | None, ...]) -> None:
    if value not in allowed:
        raise OptionError(
            f"{option(name)} is {value!r}. Choose one of: {', '.join(map(repr, allowed))}."
        )


def _several(value: str | int | Sequence[str | int] | None) -> tuple[str, ...]:
    return (str(value),) if isinstance(value, str | int) else tuple(map(str, value or ()))


def _known_format(name: str | None) -> str | None:
    if name is not None and (name := str(name).lower().lstrip(".")) not in formats.CHOICES:
        raise OptionError(
            f"{option('input_format')} is {name!r}. Choose one of: {', '.join(formats.FORMATS)}."
        )
    return name


def _known_encoding(name: str | None) -> str | None:
    try:
        return None if name is None else io.TextIOWrapper(io.BytesIO(), name).encoding
    except (LookupError, TypeError, ValueError):
        raise OptionError(
            f"{option('encoding')} is {name!r}. Give a name that Python knows, such as utf-8, "
            "cp1250, mac-roman or shift-jis."
        ) from None
