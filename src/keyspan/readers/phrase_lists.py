"""Lists of phrases to exclude, and vocabularies with variants and types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from os import PathLike
from pathlib import Path

from keyspan.errors import InputError, option
from keyspan.readers import PhraseList, annif, delimited, grid, skos
from keyspan.readers.columns import find, plain
from keyspan.readers.entry import Entry, State
from keyspan.readers.formats import BY_ENDING
from keyspan.readers.header import cells as cells_of
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.options import Fields, ReadOptions
from keyspan.readers.paths import named_errors, one_file
from keyspan.readers.source import File

# In the column NE of Nestor's files.
NESTOR_REJECTED, NESTOR_UNTYPED = "X", "U"
_GUARDED_FORMULA = re.compile(r"^'(?=\s*[-=+@＝＋－＠])")
_LABEL_NAMES = (
    *("label", "preferred", "preferredname", "preferredterm", "canonical", "alias"),
    *("name", "term", "phrase", "keyphrase", "keyword", "tokens"),
)
_LABEL_IN = re.compile("label([a-z]{2})")
_VARIANT_NAMES = ("variants", "variant", "synonyms", "synonym", "aliases")
_TYPE_NAMES = ("type", "category", "class", "ne")
_LONG_LINE, _LEAST_PROSE = 8, 20  # in words
_MOST_SPELLINGS = 1000  # of one phrase


def read_entries(source: PhraseList, language: str = "en") -> list[Entry]:
    """`language` chooses among a thesaurus's labels."""
    if isinstance(source, str | PathLike):
        return _file_entries(source if isinstance(source, str) else Path(source), language)
    items = list(source)
    lists = [_file_entries(Path(one), language) for one in items if isinstance(one, PathLike)]
    lists.append(_entries(one for one in items if not isinstance(one, PathLike)))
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
        choices = [dict.fromkeys([one.replace("_", " "), *words.get(one, ())]) for one in parts]
        yield from map(" ".join, islice(product(*choices), _MOST_SPELLINGS))


def _entries(phrases: Iterable[str]) -> list[Entry]:
    return [Entry(phrase, (phrase,)) for phrase in split_keyphrases(phrases)]


def _file_entries(path: str | Path, language: str) -> list[Entry]:
    with one_file(path) as file, named_errors(file):
        if BY_ENDING.get(file.ending) == "xlsx":
            from keyspan.readers import workbook

            return list(_table_entries(file, workbook.rows(file), language))
        if annif.is_vocabulary(file) and file.ending not in skos.ENDINGS:
            return list(annif.vocabulary(file))
        if skos.is_skos(file):
            return skos.read(file, language)
        if BY_ENDING.get(file.ending, "text") not in ("text", "csv", "markdown"):
            raise file.error("this is no vocabulary. Give SKOS, a table, or one phrase a line.")
        if BY_ENDING.get(file.ending) == "csv":
            file = replace(file, options=ReadOptions(Fields((*_LABEL_NAMES, "uri"))))
            return list(_table_entries(file, delimited.rows(file), language))
        lines = enumerate(file.text().splitlines(), 1)
        return _line_entries(file, {f"line {number}": line for number, line in lines})


def _line_entries(file: File, lines: Mapping[str, str]) -> list[Entry]:
    words = {place: len(line.split()) for place, line in lines.items()}
    long = {place: count for place, count in words.items() if count > _LONG_LINE}
    if sum(long.values()) > max(_LEAST_PROSE, sum(words.values()) / 2):
        raise file.error(
            "this reads as running text, not as a list. Give one phrase a line.", next(iter(long))
        )
    return _entries(lines.values())


def _table_entries(file: File, placed: Iterable[grid.PlacedRow], language: str) -> Iterator[Entry]:
    rows: list[tuple[str, list[str]]] = []
    for place, row in placed:
        if isinstance(row, InputError):
            raise file.error(row.message, place)
        if filled := cells_of(row):
            rows.append((place, filled))
    headings = (*_LABEL_NAMES, "uri")
    start = next((n for n, (_, row) in enumerate(rows[:30]) if find(row, headings)), None)
    if start is None:
        if any(len(row) > 1 for _, row in rows):
            raise file.error("no column is called 'phrase'. Add the header phrase,variants,type.")
        yield from _line_entries(file, {place: row[0] for place, row in rows})
        return
    names = [plain(name) for name in rows[start][1]]
    label_names = (f"label{language}", *_LABEL_NAMES)  # Annif has a column for each language
    if not find(names, label_names):
        languages = [match[1] for match in map(_LABEL_IN.fullmatch, names) if match]
        raise file.error(
            f"there is no column label_{language}. Its labels are in: "
            f"{', '.join(languages) or 'none'}. Give one of those with {option('language')}."
        )
    for place, row in rows[start + 1 :]:
        if len(row) > len(names):
            raise file.error(
                "the row has more cells than the header. Join variants with ';'.", place
            )
        cells = {
            name: _GUARDED_FORMULA.sub("", cell) for name, cell in zip(names, row, strict=False)
        }
        if {"tokens", "ne"} <= set(names):
            yield from _nestor_entry(cells)
            continue
        spellings = [cells[name] for name in label_names if cells.get(name)]
        variants = [one for name in _VARIANT_NAMES for one in split_keyphrases(cells.get(name, ""))]
        kind = next((cells[name] for name in _TYPE_NAMES if cells.get(name)), None)
        if forms := (*spellings, *variants):
            yield Entry(forms[0], forms, kind, uri=cells.get("uri", "").strip("<>") or None)


def _nestor_entry(cells: Mapping[str, str]) -> Iterator[Entry]:
    """A row without a type or an alias awaits a decision. Nestor joins words with underscores."""
    form, alias, kind = (cells.get(name, "") for name in ("tokens", "alias", "ne"))
    state: State = "accepted" if kind or alias else "open"
    if kind.upper() == NESTOR_REJECTED:
        state, kind = "rejected", ""
    if form:
        forms = (form, form.replace("_", " ")) if "_" in form and " " in form else (form,)
        yield Entry(alias or form, forms, kind or None, state, cells.get("notes", ""), True)
