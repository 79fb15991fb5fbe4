"""RIS records, as reference managers export them."""

import re
from collections.abc import Iterator

import rispy

from keyspan.errors import InputError
from keyspan.readers import records
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.source import Fields, File, Reading

_START, _END = re.compile(r"TY  ?- "), re.compile(r"ER  ?-")


def read(file: File, fields: Fields) -> Reading:
    return records.documents(file, _records(file), fields)


def _records(file: File) -> Iterator[records.Placed]:
    """Cut here, as the library would drop a record without its end in silence."""
    unended = InputError("the record has no end. Add the line 'ER  - ' after it.")
    place, lines = "", list[str]()
    for number, line in enumerate(file.lines(), 1):
        if _START.match(line):
            if lines:
                yield place, unended
            place, lines = f"line {number}", [line.rstrip()]
        elif lines and _END.match(line):
            yield place, _record(lines)
            lines = []
        elif lines:
            lines.append(line.rstrip())
    if lines:
        yield place, unended
    elif not place:
        raise file.error("no line starts a record with 'TY  - '. Export it again as RIS.")


def _record(lines: list[str]) -> dict[str, object] | InputError:
    entries = rispy.loads("\n".join([*lines, "ER  - \n"]), skip_unknown_tags=True)
    if not entries:
        return InputError("the record is broken. Write each tag as in 'TY  - JOUR'.")
    entry = entries[0]
    if "keywords" in entry:
        entry["keywords"] = split_keyphrases(";".join(entry["keywords"]) + ";")
    return entry | {
        "title": entry.get("title") or entry.get("primary_title", ""),
        "abstract": entry.get("abstract") or entry.get("notes_abstract", ""),
    }
