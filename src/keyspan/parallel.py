"""Cutting a stream of documents into batches, and mapping a function over them on cores."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from keyspan.document import Document
from keyspan.errors import OptionError

Result = TypeVar("Result")
Batch = list[Document]

_BATCH_CHARACTERS = 300_000
_BATCH_DOCUMENTS = 2000
_work: Callable[[Batch], Any]


def batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """Batches large enough to pay for array calls, and small enough to stay in the cache."""
    batch: Batch = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def check_jobs(jobs: int) -> int:
    if not isinstance(jobs, int) or jobs < 1:
        raise OptionError(f"jobs is {jobs!r}. Give a whole number from 1.")
    return jobs


def map_batches(
    work: Callable[[Batch], Result], documents: Iterable[Document], jobs: int = 1
) -> Iterator[tuple[Batch, Result]]:
    """Each batch with its result, in order. `work` goes to each worker once."""
    if jobs == 1:
        for batch in batches(documents):
            yield batch, work(batch)
        return

    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(jobs, get_context("spawn"), _start_worker, (work,)) as pool:
        pending: deque[tuple[Batch, Future[Result]]] = deque()
        for batch in batches(documents):
            pending.append((batch, pool.submit(_run, batch)))
            if len(pending) > 2 * jobs:
                done, future = pending.popleft()
                yield done, future.result()
        for done, future in pending:
            yield done, future.result()


def _start_worker(work: Callable[[Batch], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _run(batch: Batch) -> Any:
    return _work(batch)
