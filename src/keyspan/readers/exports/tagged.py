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
    order: list[str] = field(default_factory=list)  # the tags as they occur
    indented: set[str] = field(default_factory=set)  # tags whose value goes on after an indent

    def add(self, tag: str, text: str) -> None:
        self.order.append(tag)
        self.lines.setdefault(tag, []).append([text.strip()])

    def continue_value(self, line: str) -> None:
        tag = self.order[-1]
        self.lines[tag][-1].append(line.strip())
        if line[:1].isspace():
            self.indented.add(tag)

    def each(self, *tags: str) -> list[str]:
        """Return the values of the first of the tags that has any, with wrapped lines joined."""
        for tag in tags:
            if filled := list(filter(None, map(_joined, self.lines.get(tag, ())))):
                return filled
        return []

    def every(self, *tags: str) -> list[str]:
        """Return the values of all the tags."""
        return [value for tag in tags for value in self.each(tag)]

    def first(self, *tags: str) -> str:
        return "".join(self.each(*tags)[:1])

    def text(self, *tags: str) -> str:
        return "\n\n".join(dict.fromkeys(self.each(*tags)))

    def in_order(self) -> Iterator[tuple[str, str]]:
        """Yield each tag with its value, in the order of the file."""
        values = {tag: iter(occurrences) for tag, occurrences in self.lines.items()}
        return ((tag, _joined(next(values[tag]))) for tag in self.order)

    def as_fields(self) -> dict[str, object]:
        return {tag: "; ".join(self.each(tag)) for tag in self.lines}


@dataclass(frozen=True)
class Syntax:
    name: str
    line: re.Pattern[str]  # gives the tag and the value
    start: str  # the tag that each record has once
    title: str  # the tag of the title
    end: str | None = None  # the line that ends each record, if there is one
    outside: tuple[str, ...] = ()  # tags of the file and of no record


def read_records(
    file: File, syntax: Syntax, convert: Callable[[Tags], dict[str, object]]
) -> Iterator[Placed]:
    for record, has_end in _split(file, syntax):
        problem = _problem(record, has_end, syntax)
        yield f"line {record.line}", InputError(problem) if problem else convert(record)


def _problem(record: Tags, has_end: bool, syntax: Syntax) -> str | None:
    if syntax.end:
        if not has_end:
            return f"the record has no end. Add the line {syntax.end!r} after it."
    elif len(record.lines.get(syntax.title, ())) > 1 and _has_gap_between_titles(record, syntax):
        return f"several records run together. Start each one with a {syntax.start!r} line."
    return None


def _has_gap_between_titles(record: Tags, syntax: Syntax) -> bool:
    """Return whether a blank line parts two titles, which a title and its translation lack."""
    values = {tag: iter(occurrences) for tag, occurrences in record.lines.items()}
    ends_in_gap = [next(values[tag])[1:][-1:] == [""] for tag in record.order]
    titles = [index for index, tag in enumerate(record.order) if tag == syntax.title]
    return any(ends_in_gap[titles[0] : titles[-1]])


def _split(file: File, syntax: Syntax) -> Iterator[tuple[Tags, bool]]:
    """Yield each record, and whether its closing line was there."""
    end_tag = syntax.end and syntax.end.split()[0]
    record: Tags | None = None
    size, has_records, is_blank = 0, False, True
    for number, line in enumerate(file.lines(), 1):
        # A file that was joined to another may have lacked its last line end.
        for piece in line.rstrip().split("\ufeff"):
            is_blank &= not piece
            match = syntax.line.fullmatch(piece)
            if match is None:
                if record:
                    record.continue_value(piece)
                continue
            tag = match[1]
            if record and (tag == end_tag or (tag == syntax.start and tag in record.lines)):
                yield record, tag == end_tag
                record = None
            if tag != end_tag and tag not in syntax.outside:
                if record is None:
                    record, size, has_records = Tags(number), 0, True
                record.add(tag, match[2] or "")
        size += len(line)
        if record and size > MOST_AT_ONCE:
            raise file.error(too_long("the record", MOST_AT_ONCE), f"line {record.line}")
        if record and number - record.line > _MOST_LINES:
            problem = f"the record is past the limit of {_MOST_LINES:,} lines. Split it."
            raise file.error(problem, f"line {record.line}")
    if record:
        yield record, False
    elif not (has_records or is_blank):
        raise file.error(
            f"no line starts a record of {syntax.name} with {syntax.start!r}. Export it again, or "
            f"name its format with {option('input_format')}."
        )


def _joined(lines: list[str]) -> str:
    return " ".join(filter(None, lines))
