"""The REST service of `keyspan serve`."""

import asyncio
import json
from collections.abc import Sequence

from fastapi import FastAPI, Response
from pydantic import BaseModel, Field

from keyspan import __version__
from keyspan.api.model import Model, gives_subjects
from keyspan.document import Document, Keyphrase
from keyspan.service import annif
from keyspan.service.batching import Batcher, Outcome
from keyspan.service.guard import Access
from keyspan.service.hosting import new_app
from keyspan.service.request import ExtractRequest
from keyspan.writers import Layout, as_lines


class Result(BaseModel):
    id: str
    keyphrases: list[Keyphrase]


class Results(BaseModel):
    results: list[Result]
    warnings: list[str] = Field(default_factory=list, description="Left out if there are none.")


def service(model: Model, batcher: Batcher, access: Access) -> FastAPI:
    app = new_app("keyspan", "paste.html", access)
    model.extract("The first request should not wait for the model to load.")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__, "method": model.method}

    @app.post("/v1/extract", response_model=Results, responses={413: {"description": "Too large"}})
    async def extract(request: ExtractRequest) -> Response:
        """The keyphrases of each document, as a line of `keyspan extract` has them."""
        job = request.job(model)
        outcome = await batcher.extract(job)
        if job.is_large:
            body = await asyncio.to_thread(_body, job.documents, outcome, request.layout)
        else:
            body = _body(job.documents, outcome, request.layout)
        return Response(body, media_type="application/json")

    if gives_subjects(model):
        app.include_router(annif.routes(model, batcher))
    return app


def _body(documents: Sequence[Document], outcome: Outcome, layout: Layout) -> bytes:
    lines = as_lines(documents, outcome.keyphrases, "jsonl", layout).splitlines()
    warnings = f', "warnings": {json.dumps(outcome.warnings)}' if outcome.warnings else ""
    return b'{"results": [%s]%s}' % (b", ".join(lines), warnings.encode())
