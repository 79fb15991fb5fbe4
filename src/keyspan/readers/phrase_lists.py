"""Lists of phrases to exclude, and vocabularies with variants and types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from os import PathLike
from pathlib import Path

from keyspan.errors import InputError
from keyspan.readers import PhraseList, annif, delimited, grid, phrase_tables, skos
from keyspan.readers.columns import find
from keyspan.readers.entry import Entry
from keyspan.readers.fences import is_fence
from keyspan.readers.formats import BY_ENDING
from keyspan.readers.header import cells
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.options import Fields, ReadOptions
from keyspan.readers.paths import named_errors, one_file
from keyspan.readers.phrase_tables import HEADINGS, FilledRow
from keyspan.readers.source import File

_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,4}[.)])\s+")
_SENTENCE_END = re.compile(r"[^\W\d]{2}[!?。]|[a-zà-ÿа-я\d]{2}\.(?:\s*$|\s+[A-ZÀ-ÞА-Я]\w*\s)")
_LETTER_WORD = re.compile(r"\b(?:please|thanks|thank you|regards|dear|hello)\b", re.IGNORECASE)
_SHORT_SENTENCE, _LONG_LINE, _LEAST_PROSE = 3, 8, 20  # in words
_MOST_SPELLINGS = 1000  # of one phrase


def read_entries(source: PhraseList, language: str = "en") -> list[Entry]:
    """`language` chooses among a thesaurus's labels."""
    if isinstance(source, str | PathLike):
        return _file_entries(source if isinstance(source, str) else Path(source), language)
    items = list(source)
    lists = [_file_entries(Path(item), language) for item in items if isinstance(item, PathLike)]
    lists.append(list(_given_entries(items, language)))
    listed = {form.lower() for own in lists for entry in own for form in entry.forms}
    entries = []
    for own in lists:
        words = spellings_of_words(entry for other in lists if other is not own for entry in other)
        for entry in own:
            more = tuple(form for form in respelled(entry, words) if form not in listed)
            entries.append(replace(entry, forms=entry.forms + more) if more else entry)
    return entries


def spellings_of_words(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """The single words that stand for each name."""
    words: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if entry.state == "accepted":
            name = entry.label.lower().replace(" ", "_")
            words[name] += (form.lower() for form in entry.forms if " " not in form)
    return words


def respelled(entry: Entry, words: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Nestor lists a phrase after replacing its words by their aliases. This undoes that."""
    parts = entry.forms[0].lower().split()
    if entry.from_nestor and entry.state != "open" and len(parts) > 1 and words:
        choices = [dict.fromkeys([part.replace("_", " "), *words.get(part, ())]) for part in parts]
        yield from map(" ".join, islice(product(*choices), _MOST_SPELLINGS))


def _given_entries(items: Iterable[object], language: str) -> Iterator[Entry]:
    """Yield the entries of the phrases and dicts in a list."""
    for number, item in enumerate(items, 1):
        try:
            if isinstance(item, Mapping):
                yield phrase_tables.dict_entry(item, language)
            elif not isinstance(item, PathLike):
                yield from _entries([item])
        except InputError as error:
            raise InputError(f"The given phrases, item {number}: {error.message}") from None


def _entries(phrases: Iterable[object]) -> list[Entry]:
    return [Entry(phrase, (phrase,)) for phrase in split_keyphrases(phrases)]


def _file_entries(path: str | Path, language: str) -> list[Entry]:
    with one_file(path) as file, named_errors(file):
        if BY_ENDING.get(file.ending) == "xlsx":
            return _workbook_entries(file, language)
        if annif.is_vocabulary(file) and file.ending not in skos.ENDINGS:
            return list(annif.vocabulary(file))
        if skos.is_skos(file):
            return skos.read(file, language)
        if BY_ENDING.get(file.ending, "text") not in ("text", "csv", "markdown"):
            raise file.error("this is no vocabulary. Give SKOS, a table, or one phrase a line.")
        if BY_ENDING.get(file.ending) == "csv" or _starts_with_a_header(file):
            file = replace(file, options=ReadOptions(Fields(HEADINGS)))
            return _table_entries(file, _filled(file, delimited.rows(file)), language)
        lines = enumerate(file.text().splitlines(), 1)
        return _line_entries(file, {f"line {number}": line for number, line in lines})


def _starts_with_a_header(file: File) -> bool:
    """Tell whether a text file is a table, as Excel saves one under .txt."""
    names = re.split("[\t,;|]", next(iter(file.opening().splitlines()), ""))
    return len(names) > 1 and find(names, HEADINGS) is not None


def _workbook_entries(file: File, language: str) -> list[Entry]:
    """Return the entries of every sheet but a cover or a legend."""
    from keyspan.readers import workbook

    sheets = workbook.read_sheets(replace(file, options=ReadOptions(Fields(HEADINGS))))
    with_header = [sheet for sheet in sheets if find(sheet.names, HEADINGS)]
    chosen = with_header or sheets
    chosen = [sheet for sheet in chosen if not sheet.signs_of_an_aside] or chosen
    if len(chosen) > 1 and not with_header:
        titles = ", ".join(repr(sheet.title) for sheet in chosen)
        raise file.error(
            f"cannot tell which of the sheets {titles} hold the phrases. Head those with 'phrase'."
        )
    tables = (_filled(file, workbook.all_rows(sheet)) for sheet in chosen)
    return [entry for rows in tables for entry in _table_entries(file, rows, language)]


def _filled(file: File, placed: Iterable[grid.PlacedRow]) -> list[FilledRow]:
    rows = []
    for place, row in placed:
        if isinstance(row, InputError):
            raise file.error(row.message, place)
        if filled := cells(row):
            rows.append((place, filled))
    return rows


def _table_entries(file: File, rows: Sequence[FilledRow], language: str) -> list[Entry]:
    start = phrase_tables.header_index(rows)
    if start is not None:
        return list(phrase_tables.row_entries(file, rows[start:], language))
    if any(len(row) > 1 for _, row in rows):
        raise file.error("no column is called 'phrase'. Add the header phrase,variants,type.")
    return _line_entries(file, {place: row[0] for place, row in rows})


def _line_entries(file: File, lines: Mapping[str, str]) -> list[Entry]:
    phrases = {
        place: _LIST_MARK.sub("", line) for place, line in lines.items() if not is_fence(line)
    }
    if place := _start_of_prose(phrases):
        raise file.error(
            "this reads as running text, not as a list. Give one phrase a line; if these are "
            "phrases, save them as .csv below the header 'phrase'.",
            place,
        )
    return _entries(phrases.values())


def _start_of_prose(lines: Mapping[str, str]) -> str | None:
    """Return the place of the first sentence, if most words are in sentences or long lines."""
    words = {place: len(line.split()) for place, line in lines.items()}
    sentences = {
        place
        for place, line in lines.items()
        if words[place] >= _SHORT_SENTENCE
        and (_SENTENCE_END.search(line) or _LETTER_WORD.search(line))
    }
    prose = [place for place in lines if place in sentences or words[place] > _LONG_LINE]
    prose_words = sum(words[place] for place in prose)
    # One long term alone is no prose.
    is_enough = sentences or len(prose) > 1 or prose_words > _LEAST_PROSE
    return prose[0] if is_enough and 2 * prose_words >= sum(words.values()) else None
