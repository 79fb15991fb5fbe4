"""Messages and progress, on standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from keyspan.cli.flags import with_flags
from keyspan.cli.stopping import raise_if_stopped

Item = TypeVar("Item")

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"


def printable(text: str) -> str:
    """It may quote the input, so control characters are shown and not obeyed."""
    return _CONTROLS.sub(lambda control: repr(control[0])[1:-1], text)


def say(message: str) -> None:
    print(_CLEAR_LINE * sys.stderr.isatty() + printable(with_flags(message)), file=sys.stderr)


def say_if_slow() -> Callable[[str], None]:
    """Announces steps once the work has taken a few seconds."""
    started = time.monotonic()
    return lambda step: say(step) if time.monotonic() - started > 2 else None


@contextmanager
def counter() -> Iterator[Callable[[int], None]]:
    """Shows how many documents are done: in place on a terminal, now and then in a log."""
    terminal = sys.stderr.isatty()
    started = shown = time.monotonic()
    count = 0

    def add(more: int) -> None:
        nonlocal count, shown
        raise_if_stopped()
        count += more
        if (now := time.monotonic()) - shown > (0.5 if terminal else 30):
            shown = now
            status = f"{count:,} documents, {count / (now - started):,.0f} a second"
            print(status, end="\r" if terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield add
    finally:
        if terminal and shown > started:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def counted(items: Iterable[Item]) -> Iterator[Item]:
    with counter() as add:
        for item in items:
            yield item
            add(1)
