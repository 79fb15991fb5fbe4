"""Files on their way into a project, read as its earlier files were."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from keyspan.document import Document
from keyspan.errors import InputError, collected_warnings, option
from keyspan.readers.files import Listing, are_paired, listed, read_files
from keyspan.readers.phrase_tables import heads_a_vocabulary
from keyspan.readers.reader import Reader
from keyspan.readers.source import File
from keyspan.readers.tally import Tally
from keyspan.text.columns import place_of

Options = Mapping[str, Any]  # as `keyspan.read` takes them

_COLUMNS = ("text_field", "title_field", "id_field", "keyphrase_field", "embedded_keywords")
_LAYOUT = ("sheet", "header_row")
_UNSET: dict[str, Any] = dict.fromkeys(
    (*_COLUMNS, *_LAYOUT, "on_error", "input_format", "encoding")
)
_SAMPLE = 200


@dataclass(frozen=True)
class Incoming:
    """A table, or several files of one document each."""

    name: str
    documents: list[Document]
    options: Options
    unreadable: list[str]  # why, for each record
    warnings: list[str]
    tally: Tally
    id_is_given: bool = False


def read_incoming(
    path: str | Path, given: Options, earlier: Sequence[Options], ignored: Collection[Path] = ()
) -> list[Incoming]:
    """Options that are not `given` are those of the latest `earlier` import that fits the file."""
    given = {name: value for name, value in given.items() if value not in (_UNSET[name], (), [])}
    with listed([path], Reader.of(**_UNSET | given).options, ignored) as files:
        groups = [files] if are_paired(files) else [[file] for file in files]
        read = [_read(group, given, earlier) for group in groups]
    for incoming in read:
        _refuse_a_vocabulary(incoming)
    found = []
    for is_table, run in groupby(read, lambda incoming: len(incoming.documents) > 1):
        own = list(run)
        found += own if is_table or len(own) == 1 else [_together(str(path), own)]
    if not any(
        document.title.strip() or document.text.strip()
        for each in found
        for document in each.documents
    ):
        causes = [
            cause for incoming in found for cause in (*incoming.tally.skipped, *incoming.unreadable)
        ]
        raise InputError(causes[0] if causes else f"{path} holds no text. Give a file that does.")
    return [replace(incoming, id_is_given="id_field" in given) for incoming in found]


def text_columns(documents: Sequence[Document]) -> list[str]:
    """The columns that the text was joined from, in its order."""
    found: dict[str, int] = {}
    for document in documents[:_SAMPLE]:
        places = {name: place_of(document, name) for name in document.fields}
        for name, place in places.items():
            if place and [*places.values()].count(place) == 1:
                found[name] = max(found.get(name, 0), place[0])
    return sorted(found, key=found.__getitem__)


def _refuse_a_vocabulary(incoming: Incoming) -> None:
    if incoming.documents and heads_a_vocabulary(incoming.documents[0].fields):
        raise InputError(
            f"{incoming.name} is a vocabulary, and holds no documents. Give it as "
            f"{option('vocabulary')}."
        )


def _read(files: Listing, given: Options, earlier: Sequence[Options]) -> Incoming:
    for options in _attempts(given, earlier):
        with suppress(InputError):
            if (found := _read_with(files, options)).documents:
                return found
    return _read_with(files, given)


def _attempts(given: Options, earlier: Sequence[Options]) -> Iterator[Options]:
    """Each names its text's columns, so a file that it does not fit is refused and not misread."""
    tried: list[Options] = []
    for options in reversed(earlier):
        for names in ((*_COLUMNS, *_LAYOUT), _COLUMNS, set(_COLUMNS) - {"id_field"}):
            attempt = {name: options[name] for name in names if options.get(name)} | dict(given)
            if attempt.get("text_field") and attempt not in (given, *tried):
                tried.append(attempt)
                yield attempt


def _read_with(files: Listing, options: Options) -> Incoming:
    reader, tally = Reader.of(**_UNSET | dict(options)), Tally()
    own = [
        replace(file, options=reader.options) if isinstance(file, File) else file for file in files
    ]
    with collected_warnings() as warnings:
        documents = list(reader.documents(read_files(own, reader.on_error, tally)))
    said = [warning.message for warning in warnings]
    names = {name for document in documents[:_SAMPLE] for name in document.fields}
    chosen: dict[str, Any] = {"text_field": text_columns(documents)}
    for part in ("id", "title"):
        noted = (name for name in names if repr(name) in tally.notes.get(part, ()))
        chosen[f"{part}_field"] = next(noted, None)
    return Incoming(
        next((Path(file.name).name for file in files if isinstance(file, File)), ""),
        documents,
        chosen | {name: value for name, value in options.items() if name != "on_error"},
        [message.removeprefix("Skipped ") for message in said if message.startswith("Skipped ")]
        + tally.skipped,
        [message for message in said if not message.startswith("Skipped ")],
        tally,
    )


def _together(name: str, files: Sequence[Incoming]) -> Incoming:
    tally = Tally()
    for file in files:
        tally.add(file.tally)
    return Incoming(
        name,
        [document for file in files for document in file.documents],
        next((file for file in files if file.documents), files[0]).options,
        [cause for file in files for cause in file.unreadable],
        [warning for file in files for warning in file.warnings],
        tally,
    )
