"""BibTeX entries."""

import logging
from collections.abc import Iterator
from typing import cast

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import (
    DuplicateBlockKeyBlock,
    DuplicateFieldKeyBlock,
    Entry,
    ParsingFailedBlock,
)

from keyspan.errors import InputError
from keyspan.readers.exports import entries, latex
from keyspan.readers.keyphrases import commas_separate, split_keyphrases
from keyspan.readers.records import Placed
from keyspan.readers.source import File, Reading

_VERBATIM = ("url", "doi", "file", "eprint")
_LISTS = ("keywords", "keyword", "author_keywords", "keywords-plus")

# Both libraries would print what is reported here as an error of the record.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(file: File) -> Reading:
    return entries.documents(file, _records(file))


def _records(file: File) -> Iterator[Placed]:
    text = file.text()
    blocks = parse_string(text).blocks
    if text.strip() and not any(isinstance(one, Entry | ParsingFailedBlock) for one in blocks):
        raise file.error("there is no BibTeX entry in it. Export it again as BibTeX.")
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, DuplicateBlockKeyBlock):  # a repeated key loses no text
            block = parse_string(block.raw or "").blocks[0]
        if isinstance(block, DuplicateFieldKeyBlock):
            block = _unwrapped(cast(Entry, block.ignore_error_block))
        if isinstance(block, ParsingFailedBlock):
            yield place, InputError("the entry is broken. Check its braces, commas and fields.")
        elif isinstance(block, Entry):
            try:
                yield place, _entry(block)
            except (RecursionError, LookupError, AttributeError, TypeError, ValueError):
                yield place, InputError("the entry's LaTeX cannot be decoded. Simplify it.")


def _unwrapped(entry: Entry) -> Entry:
    """The library leaves the braces or quotes on the values of an entry that it rejects."""
    for field in entry.fields:
        if field.value[:1] + field.value[-1:] in ("{}", '""'):
            field.value = field.value[1:-1]
    return entry


def _entry(entry: Entry) -> dict[str, object]:
    values: dict[str, str] = {}
    listed: dict[str, list[str]] = {name: [] for name in _LISTS}
    for field in entry.fields:
        name, raw = field.key.lower(), str(field.value)
        value = raw.replace("\\_", "_") if name in _VERBATIM else latex.decode(raw)
        values[name] = values.get(name) or " ".join(value.split())  # BibTeX takes the first
        if name in _LISTS:
            listed[name] += _phrases(value)
    keywords, index_terms = listed["keywords"] + listed["keyword"], listed["keywords-plus"]
    if "author_keywords" in values or values.get("source") == "Scopus":
        keywords, index_terms = listed["author_keywords"], keywords
    return values | entries.entry(
        id=entry.key,
        title=values.get("title", ""),
        abstract=values.get("abstract", ""),
        keywords=keywords,
        index_terms=index_terms,
        date=values.get("year") or values.get("date"),
        doi=values.get("doi", "").strip("{}"),
    )


def _phrases(value: str) -> tuple[str, ...]:
    """Lines are wrapped if there is a separator, and else there is a phrase on each."""
    has_separator = "," in value or not commas_separate([value])
    return split_keyphrases(" ".join(value.split()) if has_separator else value)
