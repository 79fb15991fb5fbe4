"""Mapping a function over a stream in order: in this process, on its cores, or on a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from keyspan.document import Document, batches
from keyspan.errors import KeyspanWarning, OptionError, collected_warnings, option, warn

Item = TypeVar("Item")
Result = TypeVar("Result")
# Starts the work on one item, and gives a function that waits for its result.
Submit = Callable[[Any], Callable[[], Any]]

_AHEAD = 3  # items in hand for each worker


@dataclass(frozen=True)
class Workers:
    """`jobs` processes on this machine, or the workers of the Dask scheduler at `cluster`."""

    jobs: int = 1
    cluster: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, int) or self.jobs < 1:
            raise OptionError(f"{option('jobs')} is {self.jobs!r}. Give a whole number from 1.")

    def count(self) -> int:
        if self.cluster is None:
            return self.jobs
        from keyspan.runtime.cluster import count_workers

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
                    warn(warning.message, warning.topic)
            yield item, result

    def map_batches(
        self, work: Callable[[list[Document]], Result], documents: Iterable[Document]
    ) -> Iterator[tuple[list[Document], Result]]:
        return self.map(work, batches(documents))

    def results(
        self, work: Callable[[list[Document]], Result], documents: Iterable[Document]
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

    @contextmanager
    def _started(self, work: Callable[[Any], Any]) -> Iterator[tuple[Submit, int]]:
        if self.cluster is None:
            from keyspan.runtime.processes import Processes

            with closing(Processes(work, self.jobs)) as processes:
                yield processes.submit, self.jobs
        else:
            from keyspan.runtime.cluster import on_cluster

            with on_cluster(work, self.cluster) as started:
                yield started


ALONE = Workers()


def _with_warnings(
    work: Callable[[Item], Result], item: Item
) -> tuple[Result, list[KeyspanWarning]]:
    with collected_warnings() as warnings:
        return work(item), warnings
