"""BibTeX entries."""

import logging
import re
from collections.abc import Iterator
from typing import cast

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import (
    DuplicateBlockKeyBlock,
    DuplicateFieldKeyBlock,
    Entry,
    ImplicitComment,
    ParsingFailedBlock,
    String,
)

from keyspan.document import MOST_CHARACTERS
from keyspan.errors import InputError
from keyspan.readers.exports import entries, keywords, latex
from keyspan.readers.keyphrases import commas_separate, split_keyphrases
from keyspan.readers.records import Placed
from keyspan.readers.source import File, Reading, too_long

_VERBATIM = ("url", "doi", "file", "eprint")
_LISTS = ("keywords", "keyword", "author_keywords", "keywords-plus")
_DELIMITER = re.compile(r'\\.|[{}"#]', re.DOTALL)
# BibTeX takes all that follows an entry's closing brace for a comment.
_STRAY_FIELD = re.compile(r'[\s,]*+[\w-]+\s*=\s*[{"]')

# The library would print what is reported here as an error of the record.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def read(file: File) -> Reading:
    return entries.documents(file, _records(file))


def _records(file: File) -> Iterator[Placed]:
    text = file.text()
    blocks = parse_string(text, parse_stack=[]).blocks  # the values as they are typed
    if text.strip() and not any(isinstance(block, Entry | ParsingFailedBlock) for block in blocks):
        raise file.error("there is no BibTeX entry in it. Export it again as BibTeX.")
    strings: dict[str, str] = {}  # what @string defines
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, DuplicateBlockKeyBlock):  # a repeated key loses no text
            block = parse_string(block.raw or "", parse_stack=[]).blocks[0]
        if isinstance(block, DuplicateFieldKeyBlock):
            block = cast(Entry, block.ignore_error_block)
        try:
            if isinstance(block, ParsingFailedBlock):
                raise InputError("the entry is broken. Check its braces, commas and fields.")
            if isinstance(block, ImplicitComment) and _STRAY_FIELD.match(block.comment):
                raise InputError("this field is outside its entry. Remove the brace before it.")
            if isinstance(block, String):
                strings[block.key.lower()] = _evaluate(block.value, strings)
            elif isinstance(block, Entry):
                yield place, _entry(block, strings)
        except InputError as error:
            yield place, error
        except latex.DECODING_ERRORS:
            yield place, InputError("the entry's LaTeX cannot be decoded. Simplify it.")


def _evaluate(value: str, strings: dict[str, str]) -> str:
    """Return the LaTeX of a value such as `"A " # name # { study}`."""
    texts = [
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in _concatenated_parts(value)
    ]
    if sum(map(len, texts)) > MOST_CHARACTERS:
        raise InputError(too_long("a value"))
    return "".join(texts)


def _concatenated_parts(value: str) -> Iterator[str]:
    """Split a value at each # that is outside braces and quotes."""
    start, depth, is_quoted = 0, 0, False
    for delimiter in _DELIMITER.finditer(value):
        depth += (delimiter[0] == "{") - (delimiter[0] == "}")
        if depth == 0 and delimiter[0] == '"':
            is_quoted = not is_quoted
        elif depth == 0 and delimiter[0] == "#" and not is_quoted:
            yield value[start : delimiter.start()].strip()
            start = delimiter.end()
    yield value[start:].strip()


def _entry(entry: Entry, strings: dict[str, str]) -> dict[str, object]:
    values: dict[str, str] = {}
    listed: dict[str, list[str]] = {name: [] for name in _LISTS}
    for field in entry.fields:
        name, raw = field.key.lower(), _evaluate(str(field.value), strings)
        value = raw.replace("\\_", "_") if name in _VERBATIM else latex.decode(raw)
        values[name] = values.get(name) or " ".join(value.split())  # BibTeX takes the first
        if name in _LISTS:
            listed[name] += _phrases(value)
    general = listed["keywords"] + listed["keyword"]
    if "author_keywords" in values or values.get("source") == "Scopus":
        terms = keywords.Terms(listed["author_keywords"], general)
    else:
        terms = keywords.separate(general)
    return values | entries.entry(
        id=entry.key,
        title=entries.full_title(values.get("title", ""), values.get("subtitle", "")),
        abstract=values.get("abstract", ""),
        keywords=terms.keywords,
        index_terms=terms.index_terms + listed["keywords-plus"],
        date=values.get("year") or values.get("date"),
        doi=values.get("doi", "").strip("{}"),
        links=[values.get("url", "")],
    )


def _phrases(value: str) -> tuple[str, ...]:
    """Lines are wrapped if there is a separator, and else there is a phrase on each."""
    has_separator = "," in value or not commas_separate([value])
    return split_keyphrases(" ".join(value.split()) if has_separator else value)
