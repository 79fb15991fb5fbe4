"""RIS records, as reference managers export them."""

import re
from collections.abc import Iterator

from keyspan.readers.exports import entries, keywords
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.source import File, Reading

# The names under which tags are kept as fields. Any other is kept under the tag itself.
_LIST_FIELDS = {
    "AU": "authors",
    "A1": "first_authors",
    "A2": "secondary_authors",
    "N1": "notes",
    "UR": "urls",
}
_FIELDS = {
    "TY": "type_of_reference",
    "AD": "author_address",
    "AN": "accession_number",
    "CY": "place_published",
    "DA": "date",
    "DB": "name_of_database",
    "DP": "database_provider",
    "JO": "journal_name",
    "LA": "language",
    "LB": "label",
    "M3": "type_of_work",
    "PB": "publisher",
    "SN": "issn",
    "T2": "secondary_title",
    "VL": "volume",
    "Y1": "publication_year",
}
# With one space before the dash, a wrapped line such as "UV - visible" would pass for a tag, so
# only the tags of the specification count there.
_SPECIFIED_TAG = (
    r"A[1-4BDNUV]|BT|C[1-8ANPTY]|D[ABOP]|E[DPRT]|I[DS]|J[12AFO]|KW|L[1-4ABK]|M[1-3]|N[12V]|OP"
    r"|P[BY]|R[INP]|S[ENPT]|T[1-3AITY]|U[1-5R]|VL|Y[12]"
)
_LINE = re.compile(rf"([A-Z][A-Z\d](?=  -)|{_SPECIFIED_TAG})  ?-(?:\s(.*))?")
_SYNTAX = Syntax("RIS", _LINE, start="TY", title="TI", end="ER  - ")
_WRAPPED_FROM = 55  # characters of a line


def read(file: File) -> Reading:
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    database = " ".join(tags.every("DB", "DP", "AN"))
    terms = keywords.separate(_keyword_lines(tags), database)
    # EBSCO gives the DOI as L3, and older exports as M3. Both tags have other uses too.
    dois = [value for value in tags.every("L3", "M3") if value.startswith("10.")]
    return _fields(tags) | entries.entry(
        id=tags.first("ID"),
        title=" ".join(tags.text("TI", "T1", "CT", "BT").split("\n\n")),
        abstract=tags.text("AB", "N2"),
        keywords=terms.keywords,
        index_terms=terms.index_terms,
        date=tags.first("PY", "Y1", "DA"),
        doi=" ".join([*tags.every("DO", "DI"), *dois]),
        links=tags.every("L3", "M3", "UR", "L1", "L2", "LK", "N1"),
    )


def _fields(tags: Tags) -> dict[str, object]:
    fields: dict[str, object] = {}
    for tag in tags.lines:
        if tag in _LIST_FIELDS:
            fields[_LIST_FIELDS[tag]] = tags.each(tag)
        else:
            fields[_FIELDS.get(tag, tag)] = "; ".join(tags.each(tag))
    return fields


def _keyword_lines(tags: Tags) -> Iterator[str]:
    """EndNote lists all keywords under one tag, a line each. Others repeat the tag, and wrap."""
    values = [list(filter(None, lines)) for lines in tags.lines.get("KW", ())]
    for lines in values:
        full_lines = all(len(line) >= _WRAPPED_FROM or ";" in line for line in lines[:-1])
        indented = "KW" in tags.indented
        yield from [" ".join(lines)] if len(values) > 1 or full_lines or indented else lines
