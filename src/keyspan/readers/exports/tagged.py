"""Records whose lines start with a tag, as in RIS, MEDLINE, Web of Science and EndNote.

The libraries for these drop a record that is cut short or in another order, and say nothing.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from keyspan.errors import InputError, option
from keyspan.readers.records import Placed
from keyspan.readers.source import MOST_AT_ONCE, File, too_long

_MOST_LINES = 1_000_000  # of one record


@dataclass
class Tags:
    """Each time that a tag occurs in a record, the lines of its value."""

    line: int
    lines: dict[str, list[list[str]]] = field(default_factory=dict)
    indented: set[str] = field(default_factory=set)  # tags whose value goes on after an indent

    def each(self, *tags: str) -> list[str]:
        """The values of the first of the tags that has any, with wrapped lines joined."""
        for tag in tags:
            values = (" ".join(filter(None, lines)) for lines in self.lines.get(tag, ()))
            if filled := list(filter(None, values)):
                return filled
        return []

    def first(self, *tags: str) -> str:
        return "".join(self.each(*tags)[:1])

    def text(self, *tags: str) -> str:
        return "\n\n".join(dict.fromkeys(self.each(*tags)))

    def as_fields(self) -> dict[str, object]:
        return {tag: "; ".join(self.each(tag)) for tag in self.lines}


@dataclass(frozen=True)
class Syntax:
    name: str
    line: re.Pattern[str]  # gives the tag and the value
    start: str  # the tag that each record has once
    end: str | None = None  # the line that ends each record, if there is one
    outside: tuple[str, ...] = ()  # tags of the file and of no record


def read_records(
    file: File, syntax: Syntax, convert: Callable[[Tags], dict[str, object]]
) -> Iterator[Placed]:
    unended = InputError(f"the record has no end. Add the line {syntax.end!r} after it.")
    end_tag = syntax.end and syntax.end.split()[0]
    record: Tags | None = None
    last_tag, value = "", list[str]()
    size, found, blank = 0, False, True
    for number, line in enumerate(file.lines(), 1):
        # A file that was joined to another may have lacked its last line end.
        for piece in line.rstrip().split("\ufeff"):
            blank &= not piece
            match = syntax.line.fullmatch(piece)
            tag = match[1] if match else None
            if record and (tag == syntax.start and tag in record.lines):
                yield f"line {record.line}", unended if end_tag else convert(record)
                record = None
            if match is None or tag is None:
                if record:
                    value.append(piece.strip())
                    if piece[:1].isspace():
                        record.indented.add(last_tag)
            elif tag == end_tag:
                if record:
                    yield f"line {record.line}", convert(record)
                record = None
            elif tag not in syntax.outside:
                if record is None:
                    record, size, found = Tags(number), 0, True
                last_tag, value = tag, [(match[2] or "").strip()]
                record.lines.setdefault(tag, []).append(value)
        size += len(line)
        if record and size > MOST_AT_ONCE:
            raise file.error(too_long("the record", MOST_AT_ONCE), f"line {record.line}")
        if record and number - record.line > _MOST_LINES:
            problem = f"the record is past the limit of {_MOST_LINES:,} lines. Split it."
            raise file.error(problem, f"line {record.line}")
    if record:
        yield f"line {record.line}", unended if end_tag else convert(record)
    elif not (found or blank):
        raise file.error(
            f"no line starts a record of {syntax.name} with {syntax.start!r}. Export it again, or "
            f"name its format with {option('input_format')}."
        )
