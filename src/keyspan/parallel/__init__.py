"""Mapping a function over a stream in order: in this process, on its cores, or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from keyspan.document import Document
from keyspan.errors import KeyspanWarning, OptionError, collected_warnings, warn

Item = TypeVar("Item")
Result = TypeVar("Result")
Batch = list[Document]
# Starts the work on one item, and gives a function that waits for its result.
Submit = Callable[[Any], Callable[[], Any]]

BATCH_CHARACTERS = 300_000
_BATCH_DOCUMENTS = 2000
_AHEAD = 3  # items in hand for each worker


def batches(documents: Iterable[Document]) -> Iterator[Batch]:
    """Batches large enough to pay for array calls, and small enough to stay in the cache."""
    batch: Batch = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class Workers:
    """`jobs` processes on this machine, or the workers of the Dask scheduler at `cluster`."""

    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise OptionError(f"jobs is {self.jobs!r}. Give a whole number from 1.")

    def count(self) -> int:
        if self.cluster is None:
            return self.jobs
        from keyspan.parallel.cluster import count_workers

        return count_workers(self.cluster)

    def map(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result]]:
        """Each item with its result, in order. `work` goes to each worker once."""
        topics = set()
        for item, (result, warnings) in self._map(partial(_with_warnings, work), iter(items)):
            for warning in warnings:
                if not warning.topic or warning.topic not in topics:
                    topics.add(warning.topic)
                    warn(str(warning))
            yield item, result

    def map_batches(
        self, work: Callable[[Batch], Result], documents: Iterable[Document]
    ) -> Iterator[tuple[Batch, Result]]:
        return self.map(work, batches(documents))

    def results(
        self, work: Callable[[Batch], Result], documents: Iterable[Document]
    ) -> Iterator[Result]:
        return (result for _, result in self.map_batches(work, documents))

    def _map(
        self, work: Callable[[Item], Any], items: Iterator[Item]
    ) -> Iterator[tuple[Item, Any]]:
        first = list(islice(items, 2 if self.jobs > 1 else 0))
        if self.cluster is None and len(first) < 2:
            yield from ((item, work(item)) for item in chain(first, items))
            return
        pending: deque[tuple[Item, Callable[[], Any]]] = deque()
        with self._started(work) as (submit, count):
            for item in chain(first, items):
                pending.append((item, submit(item)))
                if len(pending) > _AHEAD * count:
                    done, wait = pending.popleft()
                    yield done, wait()
            yield from ((done, wait()) for done, wait in pending)

    def _started(self, work: Callable[[Any], Any]) -> AbstractContextManager[tuple[Submit, int]]:
        if self.cluster is None:
            from keyspan.parallel.processes import on_processes

            return on_processes(work, self.jobs)
        from keyspan.parallel.cluster import on_cluster

        return on_cluster(work, self.cluster)


ALONE = Workers()


def _with_warnings(
    work: Callable[[Item], Result], item: Item
) -> tuple[Result, list[KeyspanWarning]]:
    with collected_warnings() as warnings:
        return work(item), warnings
