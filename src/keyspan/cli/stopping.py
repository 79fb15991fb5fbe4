"""Stopping on Ctrl-C, SIGTERM or SIGHUP by an exception, so that temporary files are removed."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

_STOP_SIGNALS = [
    number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
]
# A closing terminal sends its signal twice, and people press Ctrl-C twice.
_SECONDS_TO_CLEAN_UP = 3.0

_received: list[int] = []
_interrupted_at = float("-inf")


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Raise KeyboardInterrupt on a stop signal, and then exit with that signal's status."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _interrupt)
    try:
        yield
    finally:
        if _received and _received[0] != signal.SIGINT:  # Typer gives the status of Ctrl-C
            sys.exit(128 + _received[0])


def raise_if_stopped() -> None:
    """Raise the interrupt again, as now and then a library swallows it."""
    if _received:
        raise KeyboardInterrupt


def _interrupt(number: int, _frame: object) -> None:
    global _interrupted_at
    _received.append(number)
    on_termination = signal.getsignal(signal.SIGTERM)
    if number != signal.SIGINT and callable(on_termination) and on_termination is not _interrupt:
        on_termination(signal.SIGTERM, None)  # a running server shuts down in its own way
    elif time.monotonic() - _interrupted_at > _SECONDS_TO_CLEAN_UP:
        _interrupted_at = time.monotonic()
        raise KeyboardInterrupt
