"""The routes of Annif's REST API that suggest subjects, so that its clients work unchanged."""

from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError

from keyspan import __version__
from keyspan.api.model import Model
from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.service.batching import Batcher, Job
from keyspan.service.hosting import Body

Answer = dict[str, Any]


class Wanted(BaseModel):
    limit: Annotated[int, Field(ge=1, le=10_000)] = 10
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.0
    language: str | None = None


class Form(Wanted):
    text: str


class Text(Body):
    text: str
    document_id: str | None = None


class Texts(Body):
    documents: list[Text]


def routes(model: Model, batcher: Batcher) -> APIRouter:
    """A server has one model, which answers to any project's name."""
    router = APIRouter(prefix="/v1", tags=["Annif"])

    async def suggestions(texts: Sequence[str], wanted: Wanted) -> list[list[Answer]]:
        if wanted.language not in (None, model.language):
            raise OptionError(
                f"This model has labels in {model.language} only. Leave out the language."
            )
        found, _ = await batcher.extract(Job(list(map(Document, texts)), {"k": wanted.limit}))
        return [
            [
                {
                    "uri": keyphrase.uri,
                    "label": keyphrase.label,
                    "notation": None,
                    "score": keyphrase.score,
                }
                for keyphrase in own
                if keyphrase.score >= wanted.threshold
            ]
            for own in found
        ]

    @router.get("/")
    async def about() -> Answer:
        return {"title": "keyspan", "version": __version__}

    @router.get("/projects")
    async def projects() -> Answer:
        return {"projects": [await project("keyspan")]}

    @router.get("/projects/{project_id}")
    async def project(project_id: str) -> Answer:
        names = {"project_id": project_id, "name": project_id, "language": model.language}
        return names | {
            "backend": {"backend_id": "keyspan"},
            "is_trained": True,
            "modification_time": None,
        }

    @router.post("/projects/{project_id}/suggest")
    async def suggest(project_id: str, request: Request) -> Answer:
        """Takes a form with `text`, and perhaps `limit` and `threshold`."""
        fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
        try:
            form = Form.model_validate(dict(fields))
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from error
        return {"results": (await suggestions([form.text], form))[0]}

    @router.post("/projects/{project_id}/suggest-batch")
    async def suggest_batch(
        project_id: str, given: Texts, wanted: Annotated[Wanted, Query()]
    ) -> list[Answer]:
        found = await suggestions([document.text for document in given.documents], wanted)
        return [
            {"document_id": document.document_id, "results": own}
            for document, own in zip(given.documents, found, strict=True)
        ]

    return router
