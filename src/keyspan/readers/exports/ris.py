"""RIS records, as reference managers export them."""

import re
from collections.abc import Iterator

from rispy.config import LIST_TYPE_TAGS, TAG_KEY_MAPPING

from keyspan.readers.exports import entries
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.source import File, Reading

# With one space before the dash, a wrapped line such as "UV - visible" would pass for a tag.
_TAG = rf"[A-Z][A-Z\d](?=  -)|{'|'.join(TAG_KEY_MAPPING)}|BT|CT"
_SYNTAX = Syntax("RIS", re.compile(rf"({_TAG})  ?-(?:\s(.*))?"), "TY", "ER  - ")
_WRAPPED_FROM = 55  # characters of a line


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    named = {
        name: tags.each(tag) if tag in LIST_TYPE_TAGS else tags.first(tag)
        for tag in tags.lines
        if (name := TAG_KEY_MAPPING.get(tag))
    }
    keywords = (one for line in _keyword_lines(tags) for one in line.split(";"))
    return named | entries.entry(
        id=tags.first("ID"),
        title=" ".join(tags.text("TI", "T1", "CT", "BT").split("\n\n")),
        abstract=tags.text("AB", "N2"),
        keywords=(keyword.strip().lstrip("*") for keyword in keywords),  # Ovid stars the main ones
        date=tags.first("PY", "Y1", "DA"),
        doi=tags.first("DO"),
    )


def _keyword_lines(tags: Tags) -> Iterator[str]:
    """EndNote lists all keywords under one tag, a line each. Others repeat the tag, and wrap."""
    values = [list(filter(None, lines)) for lines in tags.lines.get("KW", ())]
    for lines in values:
        full_lines = all(len(line) >= _WRAPPED_FROM or ";" in line for line in lines[:-1])
        indented = "KW" in tags.indented
        yield from [" ".join(lines)] if len(values) > 1 or full_lines or indented else lines
