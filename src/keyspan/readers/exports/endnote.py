"""EndNote's tagged format."""

import re

from keyspan.readers.exports import entries
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.keyphrases import split_listed
from keyspan.readers.source import File, Reading

_SYNTAX = Syntax("EndNote", re.compile(r"(%\S)(?:\s(.*))?"), "%0")


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    return tags.as_fields() | entries.entry(
        id="",
        title=tags.first("%T"),
        abstract=tags.text("%X"),
        keywords=split_listed(line for lines in tags.lines.get("%K", ()) for line in lines),
        date=tags.first("%D", "%8"),
        doi=tags.first("%R"),
    )
