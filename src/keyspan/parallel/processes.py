"""Workers as processes of this machine.

Each has a pipe of its own, which ends when it dies. ProcessPoolExecutor's workers share one,
so it waits for ever on a worker that died halfway through a message.
"""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from keyspan.errors import KeyspanError
from keyspan.memory import tune_for_batches
from keyspan.parallel import Submit

Work = Callable[[Any], Any]

_IN_HAND = 2  # items for each worker: the one it is doing, and the next, so that it never waits


@contextmanager
def on_processes(work: Work, jobs: int) -> Iterator[tuple[Submit, int]]:
    free: SimpleQueue[_Worker] = SimpleQueue()

    def on_a_free_worker(item: Any) -> Any:
        worker = free.get()
        try:
            return worker.result_of(item)
        finally:
            free.put(worker)

    with ExitStack() as stack:
        forking = _can_fork()
        workers = []
        for _ in range(jobs):
            workers.append(_Worker(inherited=work if forking else None))
            stack.callback(workers[-1].stop)
        if not forking:
            for worker in workers:
                worker.send(work)  # as an argument, it would hang on a worker that fails to start
        for worker in workers * _IN_HAND:
            free.put(worker)
        threads = ThreadPoolExecutor(jobs * _IN_HAND)
        stack.callback(threads.shutdown, cancel_futures=True)
        yield (lambda item: threads.submit(on_a_free_worker, item).result), jobs


def _can_fork() -> bool:
    """Forking saves half a second, but a fork can hang on the locks of other threads."""
    threaded = threading.active_count() > 1 or {"torch", "ctranslate2"} & sys.modules.keys()
    return sys.platform == "linux" and not threaded


class _Worker:
    """Forked with its work, or else spawned, to get the work as its first message."""

    def __init__(self, inherited: Work | None) -> None:
        context = get_context("fork") if inherited else get_context("spawn")
        self._pipe, far = context.Pipe()
        self._process = context.Process(target=_serve, args=(far, inherited), daemon=True)
        self._process.start()
        far.close()
        self._sending, self._receiving = threading.Lock(), threading.Lock()

    def send(self, message: Any) -> None:
        with _reporting_death():
            self._pipe.send(message)

    def result_of(self, item: Any) -> Any:
        with self._sending:
            self.send([item])
            self._receiving.acquire()  # before the next item goes, as answers come in that order
        try:
            with _reporting_death():
                result, error, trace = self._pipe.recv()
        finally:
            self._receiving.release()
        if error is not None:
            raise error from RuntimeError(f"In a worker:\n{trace}")
        return result

    def stop(self) -> None:
        with suppress(OSError):
            self._pipe.send(None)
        self._pipe.close()
        self._process.join()


@contextmanager
def _reporting_death() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise KeyspanError(
            "A worker process died, perhaps for lack of memory. Give fewer --jobs. In a script, "
            'make the call under `if __name__ == "__main__":`.'
        ) from error


def _serve(parent: Connection, inherited: Work | None) -> None:
    tune_for_batches()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # which a parent sends as it exits
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the parent has gone
        work = inherited or parent.recv()
        while message := parent.recv():
            parent.send(_answer(work, *message))


def _answer(work: Work, item: Any) -> tuple[Any, Exception | None, str]:
    try:
        return work(item), None, ""
    except Exception as error:
        return None, error, traceback.format_exc()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
