"""Workers as processes of this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from keyspan.errors import KeyspanError
from keyspan.memory import tune_for_batches
from keyspan.parallel import Submit

_work: Callable[[Any], Any]


@contextmanager
def on_processes(work: Callable[[Any], Any], jobs: int) -> Iterator[tuple[Submit, int]]:
    context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
    pool = ProcessPoolExecutor(jobs, context, _start, (work,))
    try:
        yield (lambda item: pool.submit(_run, item).result), jobs
    except BrokenProcessPool as error:
        raise KeyspanError(
            "A worker process died, perhaps for lack of memory. Give fewer --jobs. In a script, "
            'make the call under `if __name__ == "__main__":`.'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """Forking saves half a second, but a fork can hang on the locks of other threads."""
    threaded = threading.active_count() > 1 or {"torch", "ctranslate2"} & sys.modules.keys()
    return sys.platform == "linux" and not threaded


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    tune_for_batches()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    return _work(item)
