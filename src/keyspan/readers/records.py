"""Documents from records of named values, whichever format the records came in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from keyspan.document import Document, mutable
from keyspan.errors import InputError, option
from keyspan.readers import columns
from keyspan.readers.columns import Record, UsualNames, find
from keyspan.readers.keyphrases import (
    commas_separate,
    separator_kind,
    split_keyphrases,
    subjects_of,
)
from keyspan.readers.options import Fields
from keyspan.readers.source import File, Reading, check_length

SAMPLE_ROWS = 200
_MOST_CHARACTERS_AHEAD = 20_000_000
_MOST_ROWS_AHEAD = 20_000
_Mutable = mutable(Document)

# A record, or why it could not be parsed, with its place in the file, such as "line 7".
Placed = tuple[str, Record | InputError]


def documents(
    file: File,
    records: Iterable[Placed],
    usual: UsualNames | None = None,
    names: Sequence[str] = (),
    first: int = 1,
) -> Reading:
    """`usual` names are an export's. `names` are a table's columns; other records show theirs."""
    fields, records = file.options.fields, iter(records)
    start = list(islice(records, SAMPLE_ROWS))
    sample = [record for _, record in start if not isinstance(record, InputError)]
    names = names or list(dict.fromkeys(name for record in sample for name in record))
    try:
        text = _text_columns(names, sample, fields, usual)
    except InputError as error:
        # Without a sound record nothing can be told, and the broken one is the cause.
        if start and not sample and isinstance(broken := start[0][1], InputError):
            raise file.error(broken.message, start[0][0]) from None
        raise file.error(
            error.message if start else "there are no rows below the header. Export it again."
        ) from None

    @lru_cache
    def layout_of(names: tuple[str, ...]) -> _Layout:
        layout = _layout(names, fields, text, usual or UsualNames())
        file.note("text", " + ".join(map(repr, layout.text)))
        for part in ("id", "title", "keyphrases"):
            file.note(part, (name := getattr(layout, part)) and repr(name))
        return layout

    labels = [fields.keyphrases] if fields.keyphrases else (usual or UsualNames()).keyphrases
    judged = _with_comma_rule(chain(start, records), labels)
    for number, ((place, record), commas) in enumerate(judged, first):
        try:
            if isinstance(record, InputError):
                raise record
            layout = layout_of(tuple(record))
            document = _document(record, layout, commas, file.row_id(number), file.name)
            if usual and document.keyphrases == ():  # unknown, which is not a label of "none"
                document = replace(document, keyphrases=None)
            yield check_length(document)
        except InputError as error:
            yield file.error(error.message, place)


def _with_comma_rule(
    records: Iterator[Placed], labels: Sequence[str]
) -> Iterator[tuple[Placed, bool]]:
    """Yield each record, and whether commas separate its keyphrases.

    That is judged at the first cell where it matters, by the cells before it and those after.
    """

    @lru_cache
    def column_among(names: tuple[str, ...]) -> str:
        return find(names, labels) or ""

    def cell_of(placed: Placed) -> object:
        record = placed[1]
        return None if isinstance(record, InputError) else record.get(column_among(tuple(record)))

    lists: list[object] = []
    for placed in records:
        kind = separator_kind(cell_of(placed))
        if kind == "comma":
            ahead = _look_ahead(chain([placed], records))
            commas = commas_separate([*lists, *map(cell_of, ahead)])
            yield from ((later, commas) for later in chain(ahead, records))
            return
        if kind and len(lists) < _MOST_ROWS_AHEAD:
            lists.append(cell_of(placed))
        yield placed, False


def _look_ahead(records: Iterator[Placed]) -> list[Placed]:
    """Take as many records as may wait in memory."""
    ahead, characters = [], 0
    for place, record in islice(records, _MOST_ROWS_AHEAD):
        ahead.append((place, record))
        if not isinstance(record, InputError):
            characters += sum(len(value) for value in record.values() if isinstance(value, str))
        if characters > _MOST_CHARACTERS_AHEAD:
            break
    return ahead


def _text_columns(
    names: Sequence[str], sample: Sequence[Record], fields: Fields, usual: UsualNames | None
) -> Sequence[str]:
    if not names:
        return ["text"]
    columns.check_named(names, fields)
    return fields.text or (usual.text if usual else columns.guess_text(names, sample, fields))


def as_text(value: object, name: str = "") -> str:
    """A value as it was typed: the number 7.0 in a spreadsheet was a 7."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, list | tuple | dict | bytes):
        raise InputError(f"{name!r} holds a {type(value).__name__}. Give it as a text.")
    return str(value)


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and value != value)


class _Layout(NamedTuple):
    """Which of a record's names holds what."""

    text: list[str]
    title: str | None
    id: str | None
    keyphrases: str | None
    doi: str | None
    subjects: str | None


def _layout(
    names: tuple[str, ...], fields: Fields, text: Sequence[str], usual: UsualNames
) -> _Layout:
    def column(given: str | None, wanted: Sequence[str]) -> str | None:
        return find(names, [given] if given else wanted)

    parts = [part for name in text if (part := find(names, [name])) is not None]
    title = column(fields.title, usual.title)
    if not parts and title is None:
        raise InputError(
            f"there is no {(text or ('title',))[0]!r}, only {', '.join(map(repr, names)) or '{}'}. "
            f"Add it, or name another field with {option('text_field')}."
        )
    return _Layout(
        parts,
        None if title in parts else title,
        column(fields.id, usual.id),
        column(fields.keyphrases, usual.keyphrases),
        find(names, ["doi"]),
        find(names, ["subjects", "subject_uris"]),
    )


def _document(record: Record, layout: _Layout, commas: bool, row_id: str, source: str) -> Document:
    text, title, name, keyphrases, doi, subjects = layout
    labels = None if keyphrases is None else record[keyphrases]
    given = None if subjects is None else record[subjects]
    if (
        given
        and labels is None
        and isinstance(given, list)
        and all(isinstance(item, dict) for item in given)
    ):
        labels = [
            item["label"] for item in given if item.get("label")
        ] or None  # as Annif lists them
    texts = [as_text(record[name], name) for name in text]
    document = _Mutable(
        texts[0] if len(texts) == 1 else "\n\n".join(filter(None, texts)),
        (name is not None and as_text(record[name], name).strip()) or row_id,
        "" if title is None else as_text(record[title], title),
        None if labels is None or is_missing(labels) else split_keyphrases(labels, commas),
        _alternatives(record["stemmed_alternatives"]) if "stemmed_alternatives" in record else None,
        "" if doi is None else as_text(record[doi], doi).strip(),
        (),
        record,
        None if given is None else subjects_of(given),
        source,
    )
    document.__class__ = Document
    return document


def _alternatives(value: object) -> tuple[tuple[str, ...], ...] | None:
    if value is None or not isinstance(value, list | tuple):
        return None
    return tuple(split_keyphrases(forms) for forms in value)
