"""Messages and progress, on standard error."""

import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from keyspan.cli.flags import with_flags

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


@contextmanager
def heeding_ctrl_c(progress: Callable[[int], None]) -> Iterator[Callable[[int], None]]:
    """Now and then a library swallows the interrupt, so the next progress raises it again."""
    pressed = threading.Event()

    def interrupt(*_: object) -> None:
        pressed.set()
        raise KeyboardInterrupt

    def checked(more: int) -> None:
        if pressed.is_set():
            raise KeyboardInterrupt
        progress(more)

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield progress
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield checked
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def counted(items: Iterable[Item]) -> Iterator[Item]:
    with counter() as add:
        for item in items:
            yield item
            add(1)
