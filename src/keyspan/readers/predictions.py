"""Predictions from a file, each paired with its gold document."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from keyspan.document import Document, Keyphrase, Span
from keyspan.errors import InputError, option
from keyspan.readers import json_records
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.paths import named_errors, one_file
from keyspan.readers.records import as_text
from keyspan.readers.source import File

_REMEDY = f"Predict on exactly the gold documents, with the same {option('id_field')}."


def pair_with_gold(
    gold: Iterable[Document], path: str | Path
) -> Iterator[tuple[Document, list[Keyphrase]]]:
    """Match by id, in any order; documents that share an id match in their order."""
    waiting: dict[str, deque[list[Keyphrase]]] = defaultdict(deque)
    with one_file(path) as file, named_errors(file):
        for identifier, phrases in _predictions(file):
            waiting[identifier].append(phrases)
    for document in gold:
        if not waiting[document.id]:
            raise file.error(f"there is no prediction for the gold id {document.id!r}. {_REMEDY}")
        yield document, waiting[document.id].popleft()
    if extra := [identifier for identifier, left in waiting.items() if left]:
        raise file.error(
            f"{len(extra)} predicted ids match no gold document, such as {extra[0]!r}. {_REMEDY}"
        )


def _predictions(file: File) -> Iterator[tuple[str, list[Keyphrase]]]:
    for number, (place, record) in enumerate(json_records.objects(file), 1):
        try:
            if isinstance(record, InputError):
                raise record
            if "keyphrases" not in record:
                raise InputError("there is no 'keyphrases'. Give the lines of `keyspan extract`.")
            yield (
                as_text(record.get("id"), "id").strip() or str(number),
                _phrases(record["keyphrases"]),
            )
        except InputError as error:
            raise file.error(error.message, place) from None


def _phrases(value: object) -> list[Keyphrase]:
    items = value if isinstance(value, list) else split_keyphrases(value)
    return [
        _keyphrase(phrase, item if isinstance(item, dict) else {})
        for item in items
        for phrase in split_keyphrases([item])
    ]


def _keyphrase(phrase: str, details: dict[str, Any]) -> Keyphrase:
    label, uri = (as_text(details.get(name), name) or None for name in ("label", "uri"))
    selected = bool(details.get("selected", True))
    return Keyphrase(phrase, 1.0, True, selected, _spans(details.get("spans")), label, uri=uri)


def _spans(given: object) -> tuple[Span, ...]:
    """The spans that are written as `extract` writes them. Other tools' are not needed."""
    spans = []
    for item in given if isinstance(given, list) else ():
        match item:
            case {"field": "title" | "text" as field, "start": int(start), "end": int(end)}:
                spans.append(Span(field, start, end))
    return tuple(spans)
