"""Documents from records of named values, whichever format the records came in."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers import columns
from keyspan.readers.columns import Record, find
from keyspan.readers.keyphrases import commas_separate, split_keyphrases
from keyspan.readers.source import Fields, File, Reading, check_length

SAMPLE_ROWS = 200

# A record, or why it could not be parsed, with its place in the file, such as "line 7".
Placed = tuple[str, Record | InputError]


def documents(
    file: File, records: Iterable[Placed], fields: Fields, names: Sequence[str] = (), first: int = 1
) -> Reading:
    """`names` are the columns of a table; records without a header show their own."""
    records = iter(records)
    start = list(islice(records, SAMPLE_ROWS))
    sample = [record for _, record in start if not isinstance(record, InputError)]
    names = names or list(dict.fromkeys(name for record in sample for name in record))
    try:
        text = columns.text_columns(names, sample, fields) if names else ["text"]
    except InputError as error:
        raise file.error(str(error)) from None
    labels = find(names, [fields.keyphrases] if fields.keyphrases else columns.KEYPHRASE_NAMES)
    commas = commas_separate(record.get(labels or "") for record in sample)

    for number, (place, record) in enumerate(chain(start, records), first):
        try:
            if isinstance(record, InputError):
                raise record
            yield check_length(_document(record, fields, text, commas, file.row_id(number)))
        except InputError as error:
            yield file.error(str(error), place)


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


def _document(
    record: Record, fields: Fields, text: Sequence[str], commas: bool, row_id: str
) -> Document:
    def column(given: str | None, usual: Sequence[str]) -> str | None:
        return find(record, [given] if given else usual)

    def content(name: str | None) -> str:
        return "" if name is None else as_text(record[name], name)

    parts = [find(record, [name]) for name in text]
    title = column(fields.title, columns.TITLE_NAMES)
    if not any(parts) and title is None:
        raise InputError(
            f"there is no {(text or ['title'])[0]!r}, only {', '.join(map(repr, record)) or '{}'}. "
            "Add it, or name another field with --text-field."
        )
    labels = record.get(column(fields.keyphrases, columns.KEYPHRASE_NAMES) or "\0")
    return Document(
        text="\n\n".join(filter(None, map(content, parts))),
        id=content(column(fields.id, columns.ID_NAMES)).strip() or row_id,
        title="" if title in parts else content(title),
        keyphrases=None if is_missing(labels) else split_keyphrases(labels, commas),
        stemmed_alternatives=_alternatives(record.get("stemmed_alternatives")),
        doi=content(find(record, ["doi"])).strip(),
        fields=record,
    )


def _alternatives(value: object) -> tuple[tuple[str, ...], ...] | None:
    if not isinstance(value, list | tuple):
        return None
    return tuple(split_keyphrases(forms) for forms in value)
