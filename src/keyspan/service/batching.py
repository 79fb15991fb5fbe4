"""Requests that wait at the same time share one call of the model; large ones go apart."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from keyspan.api.model import Model, load
from keyspan.document import Document
from keyspan.errors import collected_warnings
from keyspan.phrase_columns import Lists
from keyspan.runtime.processes import Processes, WorkerDiedError

_LARGE = 50_000  # characters of a request: more would keep the others waiting noticeably
_CHARACTERS_A_DOCUMENT = 100  # what an empty document or a listed phrase costs in time


@dataclass(frozen=True)
class Job:
    """Documents, with the arguments of `Model.pipe` and those of `load` for another model."""

    documents: Sequence[Document]
    arguments: Mapping[str, Any]
    other_model: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_large(self) -> bool:
        listed = sum(len(value) for value in self.arguments.values() if isinstance(value, list))
        characters = sum(len(document.title) + len(document.text) for document in self.documents)
        return characters + _CHARACTERS_A_DOCUMENT * (len(self.documents) + listed) > _LARGE

    def has_options_of(self, other: "Job") -> bool:
        return (self.arguments, self.other_model) == (other.arguments, other.other_model)


class Outcome(NamedTuple):
    keyphrases: Lists
    warnings: list[str]


@dataclass(frozen=True)
class _Work:
    model: Model

    def __call__(self, job: Job) -> Outcome:
        with collected_warnings() as warnings:
            model = load(**job.other_model) if job.other_model else self.model
            found = [keyphrases for _, keyphrases in model.pipe(job.documents, **job.arguments)]
        return Outcome(found, list(dict.fromkeys(map(str, warnings))))


class _Waiting(NamedTuple):
    job: Job
    answer: asyncio.Future[Outcome]


class Batcher:
    """Small jobs run in one thread, and large ones in a process, so the event loop stays free."""

    def __init__(self, model: Model) -> None:
        self._work = _Work(model)
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None
        self._process: Processes | None = None
        self._process_is_free = asyncio.Lock()

    async def extract(self, job: Job) -> Outcome:
        if job.is_large:
            async with self._process_is_free:
                return await asyncio.to_thread(self._in_process, job)
        request = _Waiting(job, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._answer_all())
        return await asyncio.shield(request.answer)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.close()

    def _in_process(self, job: Job) -> Outcome:
        """A thread would not do: it holds Python's lock for most of its time."""
        self._process = self._process or Processes(self._work, 1)
        try:
            return self._process.submit(job)()
        except WorkerDiedError:
            self.close()
            raise

    async def _answer_all(self) -> None:
        while self._waiting:
            first = self._waiting[0].job
            batch = [request for request in self._waiting if request.job.has_options_of(first)]
            self._waiting = [
                request for request in self._waiting if not request.job.has_options_of(first)
            ]
            if len(batch) == 1 or not await self._answered_together(batch):
                for request in batch:
                    await self._answer(request)

    async def _answered_together(self, batch: list[_Waiting]) -> bool:
        """Answer from one call, unless it fails or warns: that is for only one client to see."""
        first = batch[0].job
        documents = [document for request in batch for document in request.job.documents]
        try:
            job = Job(documents, first.arguments, first.other_model)
            outcome = await asyncio.to_thread(self._work, job)
        except Exception:
            return False
        if outcome.warnings:
            return False
        found = iter(outcome.keyphrases)
        for job, answer in batch:
            answer.set_result(Outcome([next(found) for _ in job.documents], []))
        return True

    async def _answer(self, request: _Waiting) -> None:
        try:
            request.answer.set_result(await asyncio.to_thread(self._work, request.job))
        except Exception as error:
            request.answer.set_exception(error)
