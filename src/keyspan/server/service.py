"""The REST service of `keyspan serve`."""

import json
from typing import Annotated, Literal

from fastapi import FastAPI
from pydantic import BaseModel, Field

from keyspan import __version__
from keyspan.document import Document, Keyphrase
from keyspan.model import Model, gives_subjects
from keyspan.pipeline.limits import Limits
from keyspan.server import annif
from keyspan.server.batching import Batcher
from keyspan.server.guard import Access
from keyspan.server.hosting import Body, Json, new_app
from keyspan.writers import Layout
from keyspan.writers.json_lines import as_line

Count = Annotated[int, Field(ge=0, lt=10**9)] | Literal["auto"]


class Given(Body):
    id: str | int | None = Field(None, description="By default, the document's place from 1.")
    title: str | None = None
    text: str


class Extraction(Body):
    documents: list[Given]
    k: Count = Field(10, description="The most present phrases; auto gives the selected ones.")
    absent: Count = Field("auto", description="The most absent phrases.")


class Result(BaseModel):
    id: str
    keyphrases: list[Keyphrase]


class Results(BaseModel):
    results: list[Result]


def service(model: Model, access: Access) -> FastAPI:
    app, batcher = new_app("keyspan", "paste.html", access), Batcher(model)
    model.extract("The first request should not wait for the model to load.")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__, "method": model.method}

    @app.post("/v1/extract", response_model=Results, responses={413: {"description": "Too large"}})
    async def extract(request: Extraction) -> Json:
        """The keyphrases of each document, as a line of `keyspan extract` has them."""
        documents = [
            Document(one.text, str(number if one.id in (None, "") else one.id), one.title or "")
            for number, one in enumerate(request.documents, 1)
        ]
        found = await batcher.extract(documents, Limits(request.k, request.absent))
        pairs = zip(documents, found, strict=True)
        return Json({"results": [json.loads(as_line(*pair, Layout())) for pair in pairs]})

    if gives_subjects(model):
        app.include_router(annif.routes(model, batcher))
    return app
