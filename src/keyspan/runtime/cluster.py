"""Workers of a Dask cluster."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast
from uuid import uuid4

from keyspan import __version__
from keyspan.errors import KeyspanError, OptionError, require
from keyspan.runtime.memory import tune_for_batches
from keyspan.runtime.workers import Submit

require("distributed", "cluster")

from distributed import Client, KilledWorker, WorkerPlugin, get_worker  # noqa: E402
from distributed.comm.core import CommClosedError  # noqa: E402

_CONNECT_SECONDS = 10
_SECONDS_FOR_A_WORKER = 30
_SECONDS_BETWEEN_CHECKS = 2


class _Work(WorkerPlugin):
    """The scheduler gives a plugin once to every worker, also to one that joins later."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._pickled, self._version = pickle.dumps(work), __version__
        self._work: Callable[[Any], Any] | None = None

    def __call__(self, item: bytes) -> Any:
        if self._version != __version__:
            raise KeyspanError(
                f"A worker has keyspan {__version__}, not {self._version}. Install the same on all."
            )
        if self._work is None:
            tune_for_batches()
            self._work = pickle.loads(self._pickled)
        return self._work(pickle.loads(item))


def count_workers(address: str) -> int:
    with _connected(address) as client:
        return _threads(client)


@contextmanager
def on_cluster(work: Callable[[Any], Any], address: str) -> Iterator[tuple[Submit, int]]:
    name = f"keyspan-{uuid4().hex}"

    def submit(item: Any) -> Callable[[], Any]:
        # As bytes, so that neither Dask nor the scheduler looks through the documents.
        future = client.submit(_run, name, pickle.dumps(item), pure=False)
        return partial(_result, future, client, address)

    with _connected(address) as client:
        client.register_plugin(_Work(work), name=name)
        try:
            yield submit, _threads(client)
        finally:
            if client.status == "running":
                with suppress(OSError):  # a worker may be leaving just now
                    client.unregister_worker_plugin(name)


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    # They log a lost scheduler with tracebacks, and Dask gives the client a level of its own.
    for name in ("distributed", "distributed.client", "tornado"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise OptionError(
            f"Cannot use the cluster {address!r} ({error}). Give it as tcp://HOST:PORT."
        ) from error
    except OSError as error:
        raise KeyspanError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and check its address."
        ) from error
    with client:
        try:
            _wait_for_a_worker(client, address)
            yield client
        except Exception as error:
            is_lost = isinstance(error, CancelledError | CommClosedError)
            if is_lost or client.status != "running":
                raise KeyspanError(
                    f"The scheduler at {address} was lost. Start it again."
                ) from error
            raise


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, _SECONDS_FOR_A_WORKER)
    except TimeoutError as error:
        raise KeyspanError(
            f"The cluster has no workers. Start some with `dask worker {address}`."
        ) from error


def _threads(client: Any) -> int:
    return max(1, sum(client.nthreads().values()))


def _result(future: Any, client: Any, address: str) -> Any:
    try:
        while True:
            with suppress(TimeoutError):
                return future.result(_SECONDS_BETWEEN_CHECKS)
            _wait_for_a_worker(client, address)
    except KilledWorker as error:
        raise KeyspanError(
            "Several workers died on the same documents, perhaps for lack of memory. "
            "Raise their --memory-limit."
        ) from error


def _run(name: str, item: bytes) -> Any:
    return cast(_Work, get_worker().plugins[name])(item)
