"""PubMed's tagged format, MEDLINE."""

import re

from keyspan.readers.exports import entries
from keyspan.readers.exports.keywords import Terms
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.source import File, Reading

_SYNTAX = Syntax(
    "MEDLINE", re.compile(r"(?=.{4}-)([A-Z][A-Z\d]{1,3}) *-(?:\s(.*))?"), start="PMID", title="TI"
)
_BY_AUTHORS = "NOTNLM"


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    keywords, other_terms = _other_terms(tags)
    # A star marks a major topic, and a slash starts a heading's qualifiers.
    headings = [heading.partition("/")[0].lstrip("*") for heading in tags.each("MH")]
    return tags.as_fields() | entries.entry(
        id=tags.first("PMID"),
        title=tags.first("TI", "BTI", "TT"),
        abstract=tags.text("AB") or tags.first("OAB"),
        keywords=keywords,
        index_terms=headings + other_terms,
        date=tags.first("DP"),
        doi=" ".join(name for name in tags.every("LID", "AID") if name.endswith("[doi]")),
    )


def _other_terms(tags: Tags) -> Terms:
    """Sort the OT terms by the owner, such as NASA, that the OTO line above them names."""
    terms, owner = Terms([], []), _BY_AUTHORS
    for tag, value in tags.in_order():
        if tag == "OTO":
            owner = value.upper() or _BY_AUTHORS
        elif tag == "OT":
            owners_terms = terms.keywords if owner == _BY_AUTHORS else terms.index_terms
            owners_terms.append(value.lstrip("*"))
    return terms
