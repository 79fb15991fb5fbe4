"""JSON Lines, and JSON files that hold an array of records."""

import json
from collections.abc import Callable, Iterator
from itertools import chain

from keyspan.errors import InputError
from keyspan.readers import records
from keyspan.readers.columns import Record
from keyspan.readers.fences import is_fence
from keyspan.readers.records import Placed
from keyspan.readers.source import File, Reading

_decode = json.JSONDecoder().decode
_REMEDY = 'Write each record as one object, such as {"text": "..."}.'


def read(file: File) -> Reading:
    return records.documents(file, objects(file))


def converted(file: File, convert: Callable[[Record], Record], envelope: str) -> Iterator[Placed]:
    """The records of an export, which may come as a list under the name `envelope`."""
    for place, outer in objects(file):
        inner = None if isinstance(outer, InputError) else outer.get(envelope)
        placed = (
            [(f"{place}, item {number}", _record(item)) for number, item in enumerate(inner, 1)]
            if isinstance(inner, list)
            else [(place, outer)]
        )
        for place, record in placed:
            try:
                yield place, record if isinstance(record, InputError) else convert(record)
            except InputError as error:
                yield place, error


def objects(file: File) -> Iterator[Placed]:
    """The ending does not tell the two layouts apart: KP20k's `.json` files are JSON Lines."""
    lines = (
        (number, line)
        for number, line in enumerate(file.lines(), 1)
        if line.strip() and not is_fence(line)
    )
    first = next(lines, None)
    if first is None:
        return
    opening = first[1].strip()
    if (
        opening.startswith("[")
        or opening == "{"
        or (opening[-1] in ",[{" and file.ending == ".json")
    ):
        yield from _whole(file)
        return
    for number, line in chain([first], lines):
        try:
            yield f"line {number}", _record(_parse(line))
        except InputError as error:
            yield f"line {number}", error


def _whole(file: File) -> Iterator[Placed]:
    try:
        value = _parse(_blank_fences(file.text()))
    except InputError as error:
        line = getattr(error.__cause__, "lineno", 1)
        raise file.error(error.message, f"line {line}") from error
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        yield f"record {number}", _record({"text": item} if isinstance(item, str) else item)


def _blank_fences(text: str) -> str:
    if "```" not in text:
        return text
    return "\n".join("" if is_fence(line) else line for line in text.split("\n"))


def _parse(text: str) -> object:
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        problem = f"broken JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
        raise InputError(f"{problem}. {_REMEDY}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"the JSON is nested too deeply or has a huge number. {_REMEDY}"
        ) from error


def _record(value: object) -> dict[str, object] | InputError:
    if isinstance(value, dict):
        return value
    return InputError(f"this is a JSON {type(value).__name__}, not an object. {_REMEDY}")
