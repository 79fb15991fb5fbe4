"""Markdown's code fences, which come along when a table is copied from a chat or a web page."""

import re
from collections.abc import Iterable, Iterator

from keyspan.errors import InputError

_FENCE = re.compile(r"\s*(?:`{3,}|~~~)[ \t]*\w*\s*")


def is_fence(line: str) -> bool:
    return bool(_FENCE.fullmatch(line))


def without_fences(
    rows: Iterable[tuple[str, list[str] | InputError]],
) -> Iterator[tuple[str, list[str] | InputError]]:
    """Drop the rows that are fences. A row below a closing fence becomes an error."""
    fences = 0
    for place, row in rows:
        if isinstance(row, InputError):
            yield place, row
        elif row and is_fence(row[0]) and not any(row[1:]):
            fences += 1
        elif fences and fences % 2 == 0 and "".join(row).strip():
            problem = "this stands below the ``` that closes the table. Delete it, or the fences."
            yield place, InputError(problem)
        else:
            yield place, row
