"""The options of reading, and what they do to the documents of any source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from keyspan.document import Document
from keyspan.errors import OptionError, warn
from keyspan.readers import embedded
from keyspan.readers.source import Fields, Reading

_IDS_WATCHED = 100_000


@dataclass(frozen=True)
class Reader:
    fields: Fields
    embedded_keywords: str = "keep"
    on_error: str | None = None

    @classmethod
    def of(
        cls,
        text_field: str | Sequence[str],
        title_field: str | None,
        id_field: str | None,
        keyphrase_field: str | None,
        embedded_keywords: str,
        on_error: str | None,
    ) -> Self:
        _check_choice("embedded_keywords", embedded_keywords, ("keep", "strip", "label"))
        _check_choice("on_error", on_error, ("stop", "skip", None))
        text = (text_field,) if isinstance(text_field, str) else tuple(text_field)
        fields = Fields(text, title_field, id_field, keyphrase_field)
        return cls(fields, embedded_keywords, on_error)

    def documents(self, reading: Reading) -> Iterator[Document]:
        for item in reading:
            if not isinstance(item, Document):
                if self.on_error != "skip":
                    raise item
                warn(f"Skipped {item}")
            elif self.embedded_keywords == "keep":
                yield item
            else:
                yield embedded.take_out(item, as_labels=self.embedded_keywords == "label")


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
                f"The id {name!r} occurs more than once; each document keeps its own line. "
                "To tell them apart, name another column with --id-field."
            )
        elif len(self._seen) < _IDS_WATCHED:
            self._seen.add(name)

    def over(self, documents: Iterator[Document]) -> Iterator[Document]:
        for document in documents:
            yield document
            self.see(document.id)


def _check_choice(name: str, value: object, allowed: tuple[str | None, ...]) -> None:
    if value not in allowed:
        raise OptionError(f"{name} is {value!r}. Choose one of: {', '.join(map(repr, allowed))}.")
