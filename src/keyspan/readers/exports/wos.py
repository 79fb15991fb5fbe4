"""Web of Science's plain and tab-delimited exports."""

import re

from keyspan.readers import delimited
from keyspan.readers.exports import entries
from keyspan.readers.exports.tagged import Syntax, Tags, read_records
from keyspan.readers.source import File, Reading

_SYNTAX = Syntax(
    "Web of Science",
    re.compile(r"([A-Z][A-Z\d])(?: (.*))?"),
    start="PT",
    title="TI",
    end="ER",
    outside=("FN", "VR", "EF"),
)


def read(file: File) -> Reading:
    if file.opening()[2:3] == "\t":
        return delimited.read(file)
    return entries.documents(file, read_records(file, _SYNTAX, _entry))


def _entry(tags: Tags) -> dict[str, object]:
    descriptors = ";".join(tags.each("DE")).split(";")
    # The platform's other databases put their own descriptors under the authors' tag.
    is_indexed = tags.first("UT").startswith(("ZOOREC:", "CABI:", "FSTA:"))
    return tags.as_fields() | entries.entry(
        id=tags.first("UT"),
        title=tags.first("TI"),
        abstract=tags.text("AB"),
        keywords=() if is_indexed else descriptors,
        index_terms=[*(descriptors if is_indexed else ()), *";".join(tags.each("ID")).split(";")],
        date=tags.first("PY", "EA"),
        doi=tags.first("DI"),
    )
