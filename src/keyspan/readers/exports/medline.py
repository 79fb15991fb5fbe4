"""PubMed's tagged format, MEDLINE."""

import re

from keyspan.readers.exports import entries
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.source import File, Reading

_SYNTAX = Syntax("MEDLINE", re.compile(r"(?=.{4}-)([A-Z][A-Z\d]{1,3}) *-(?:\s(.*))?"), "PMID")


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    ids = [*tags.each("LID"), *tags.each("AID")]
    return tags.as_fields() | entries.entry(
        id=tags.first("PMID"),
        title=tags.first("TI", "BTI", "TT"),
        abstract=tags.text("AB") or tags.first("OAB"),
        # A star marks a major topic, and a slash starts a heading's qualifiers.
        keywords=(term.lstrip("*") for term in tags.each("OT")),
        index_terms=(heading.partition("/")[0].lstrip("*") for heading in tags.each("MH")),
        date=tags.first("DP"),
        doi=next((one for one in ids if one.endswith("[doi]")), ""),
    )
