"""RefWorks' tagged format, which CNKI and Wanfang write too."""

import re

from keyspan.readers.exports import entries, keywords
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.keyphrases import split_listed
from keyspan.readers.source import File, Reading

# Only a space follows a tag, so a paragraph that starts with "UV light" must not pass for one.
_TAG = (
    r"[A-Z]\d|U1\d|AB|AD|AN|AV|CL|CN|CR|DB|DO|DS|ED|FD|ID|IP|IS|JF|JO|LA|LK|LL|NO|OL|OP|OT|PB|PP"
    r"|PMC?ID|RD|RT|SF|SL|SN|SP|SR|ST|UL|VO|WP|WT|WV|YR"
    r"|vo|CF|CLC|EP|ER"  # not in the specification, but in Chinese databases' exports
)
_SYNTAX = Syntax("RefWorks", re.compile(rf"({_TAG})(?:\s(.*))?"), start="RT", title="T1")


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    listed = split_listed(line for lines in tags.lines.get("K1", ()) for line in lines)
    terms = keywords.separate(listed, database=" ".join(tags.every("DB", "DS", "AN")))
    return tags.as_fields() | entries.entry(
        id=tags.first("ID"),
        title=tags.first("T1", "OT"),
        abstract=tags.text("AB"),
        keywords=terms.keywords,
        index_terms=terms.index_terms,
        date=tags.first("YR", "FD"),
        doi=tags.first("DO"),
        links=tags.every("LK", "UL"),
    )
