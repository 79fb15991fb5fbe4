"""Requests that wait at the same time share one call of the model."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from keyspan.document import Document
from keyspan.model import Model
from keyspan.phrase_columns import Lists
from keyspan.pipeline.limits import Limits


@dataclass(frozen=True)
class _Waiting:
    documents: Sequence[Document]
    limits: Limits
    answer: asyncio.Future[Lists]


class Batcher:
    """The model runs in one thread at a time, and the event loop stays free."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._waiting: list[_Waiting] = []
        self._worker: asyncio.Task[None] | None = None

    async def extract(self, documents: Sequence[Document], limits: Limits) -> Lists:
        request = _Waiting(documents, limits, asyncio.get_running_loop().create_future())
        self._waiting.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await asyncio.shield(request.answer)

    async def _work(self) -> None:
        while self._waiting:
            limits = self._waiting[0].limits
            batch = [one for one in self._waiting if one.limits == limits]
            self._waiting = [one for one in self._waiting if one.limits != limits]
            await self._answer(batch, limits)

    async def _answer(self, batch: list[_Waiting], limits: Limits) -> None:
        documents = [document for one in batch for document in one.documents]
        try:
            found = iter(await asyncio.to_thread(self._predict, documents, limits))
        except Exception as error:
            if len(batch) == 1:
                return batch[0].answer.set_exception(error)
            for one in batch:  # so that only the request at fault fails
                await self._answer([one], limits)
        else:
            for one in batch:
                one.answer.set_result([next(found) for _ in one.documents])

    def _predict(self, documents: Sequence[Document], limits: Limits) -> Lists:
        return [found for _, found in self._model.pipe(documents, limits.present, limits.absent)]
