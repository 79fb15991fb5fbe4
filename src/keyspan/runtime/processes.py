"""Workers as processes of this machine, on `concurrent.futures`."""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

from keyspan.errors import KeyspanError, option
from keyspan.runtime.atomic import naming
from keyspan.runtime.memory import tune_for_batches

Work = Callable[[Any], Any]

_work: Work  # in a worker


class WorkerDiedError(KeyspanError):
    pass


class Processes:
    """Work, items and results travel as files in a private folder.

    The pool's workers share one pipe, and it waits for ever on one that dies halfway through a
    message. A file's name is too short to be cut in two.
    """

    def __init__(self, work: Work, jobs: int) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="keyspan-", ignore_cleanup_errors=True)
        self._numbers, self._pending = count(), set[Future[None]]()
        forking = _can_fork()
        context = get_context("fork" if forking else "spawn")
        self._stopped, self._stop = context.Pipe(duplex=False)
        start = (work if forking else self._stored(work), Path(self._folder.name), self._stopped)
        self._pool = ProcessPoolExecutor(jobs, context, _start, start)

    def submit(self, item: Any) -> Callable[[], Any]:
        """Start the work on an item, and give a function that waits for its result."""
        file = self._stored(item)
        with _reporting_death(), _holding_stop_signals():
            future = self._pool.submit(_run, file)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return partial(_result, future, file)

    def stop(self) -> None:
        """End the workers at once, from any thread."""
        self._stop.send(None)

    def close(self) -> None:
        with self._folder:
            if self._pending:
                self.stop()
            self._pool.shutdown()

    def _stored(self, value: Any) -> Path:
        file = Path(self._folder.name, str(next(self._numbers)))
        _write(file, value)
        return file


def _can_fork() -> bool:
    """Forking saves half a second, but a fork can hang on the locks of other threads."""
    threaded = threading.active_count() > 1 or {"torch", "ctranslate2"} & sys.modules.keys()
    return sys.platform == "linux" and not threaded


def _result(future: Future[None], file: Path) -> Any:
    with _reporting_death():
        future.result()
    result = pickle.loads(file.read_bytes())
    file.unlink()
    return result


@contextmanager
def _reporting_death() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise WorkerDiedError(
            f"A worker process died, perhaps for lack of memory. Give fewer {option('jobs')}. "
            'In a script, make the call under `if __name__ == "__main__":`.'
        ) from error


@contextmanager
def _holding_stop_signals() -> Iterator[None]:
    """A worker starts with this mask, so that it never runs its parent's signal handlers."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(
        signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
    )
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: Work | Path, folder: Path, stopped: Connection) -> None:
    global _work
    tune_for_batches()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # which a broken pool sends
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    threading.Thread(target=_end_with_parent, args=(folder, stopped), daemon=True).start()
    _work = pickle.loads(work.read_bytes()) if isinstance(work, Path) else work


def _run(file: Path) -> None:
    _write(file, _work(pickle.loads(file.read_bytes())))


def _write(file: Path, value: Any) -> None:
    with naming(file):
        file.write_bytes(pickle.dumps(value))


def _end_with_parent(folder: Path, stopped: Connection) -> None:
    """Also when the parent is killed, which leaves no one else to remove the users' text."""
    if parent := parent_process():
        wait([parent.sentinel, stopped])
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)
