"""EndNote's tagged format."""

import re

from keyspan.readers.exports import entries, keywords
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.keyphrases import split_listed
from keyspan.readers.source import File, Reading

_SYNTAX = Syntax("EndNote", re.compile(r"(%\S)(?:\s(.*))?"), start="%0", title="%T")


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    listed = split_listed(line for lines in tags.lines.get("%K", ()) for line in lines)
    terms = keywords.separate(listed, database=" ".join(tags.every("%~", "%W", "%M")))
    return tags.as_fields() | entries.entry(
        id="",
        title=tags.first("%T"),
        abstract=tags.text("%X"),
        keywords=terms.keywords,
        index_terms=terms.index_terms,
        date=tags.first("%D", "%8"),
        doi=tags.first("%R"),
        links=tags.each("%U"),
    )
