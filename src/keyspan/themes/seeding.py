"""Making igraph's random choices repeatable, without a trace in the caller's program."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_LOCK = threading.Lock()


@contextmanager
def seeded() -> Iterator[None]:
    """Seed the `random` module, from which igraph draws, and put its state back afterwards.

    igraph could be given a generator instead, but has no way to get the earlier one back.
    """
    with _LOCK:
        state = random.getstate()
        random.seed(0)
        try:
            yield
        finally:
            random.setstate(state)
