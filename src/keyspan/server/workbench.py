"""The routes behind the annotation page. They serve that page alone, and may change."""

from collections import Counter
from typing import Annotated, Any, Literal

from fastapi import APIRouter, FastAPI, Query
from pydantic import Field

from keyspan.annotation import glossary, reviewing
from keyspan.annotation.overview import Overview
from keyspan.annotation.project import Project
from keyspan.annotation.records import ConflictError, NotFoundError, Review, TermRecord
from keyspan.annotation.store import StoreError
from keyspan.annotation.trainer import Trainer
from keyspan.readers.phrase_lists import State
from keyspan.server import transfer
from keyspan.server.guard import Access
from keyspan.server.hosting import Body, new_app

_PAGE = 100
_STATUSES = {ConflictError: 409, NotFoundError: 404, StoreError: 503}
Answer = dict[str, Any]
Offset = Annotated[int, Query(ge=0, lt=10**9)]
Phrase = Annotated[str, Field(max_length=500)]
Phrases = Annotated[list[Phrase], Field(default_factory=list, max_length=2000)]


class Decision(Body):
    version: int
    state: State
    name: Phrase
    type: Phrase | None = None
    notes: Annotated[str, Field(max_length=10_000)] = ""
    without: Phrases


class OnePhrase(Body):
    phrase: Phrase


class Renaming(Body):
    was: Phrase | None = None
    name: Phrase


class Types(Body):
    version: int
    types: Annotated[list[Renaming], Field(max_length=200)]


class Verdict(Body):
    version: int
    keyphrases: Annotated[list[Phrase], Field(max_length=2000)]
    rejected: Phrases


class Undoing(Body):
    change: int


def workbench(project: Project, trainer: Trainer, access: Access) -> FastAPI:
    app = new_app("keyspan annotate", "annotate.html", access, _STATUSES, transfer.UPLOADS)
    store = project.store

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/status")
    def status() -> Answer:
        with store.reading():
            last = store.last_change()
            return {
                "name": store.path.name,
                "documents": len(store.documents),
                "reviewed": len(store.reviews),
                "terms": Counter(term.state for term in store.terms.values()),
                "coverage": project.tagging.coverage,
                "types": store.settings.types,
                "types_version": store.settings.version,
                "undo": last and {"change": last[0], "summary": last[1]},
                "training": trainer.status(),
            }

    @app.post("/api/undo")
    def undo(given: Undoing) -> Answer:
        """Says which term or document to show."""
        with store.writing():
            kind, id = next(iter(store.undo(given.change)))
        return {"term": id} if kind is TermRecord else {"document": id} if kind is Review else {}

    @app.post("/api/retrain")
    def retrain() -> None:
        trainer.retrain(now=True)

    @app.get("/api/overview")
    def overview(
        amount: str = "", down: str = "", across: str = "", column: str = "", of: str = ""
    ) -> Answer:
        with store.reading():
            figures, columns = Overview(project, amount), project.columns
            return {
                "columns": list(columns.groups),
                "amounts": list(columns.amounts),
                "frequent": figures.frequent(),
                "together": figures.together(down or None, across or None),
                "grouped": figures.grouped(column, of or None) if column else None,
            }

    for routes in (
        _terms(project),
        _documents(project, trainer),
        transfer.routes(project, trainer),
    ):
        app.include_router(routes, prefix="/api")
    with store.reading():  # so that no request waits for these
        _ = project.tagging, project.columns, project.searchable, project.shuffled
    return app


def _terms(project: Project) -> APIRouter:
    routes, store = APIRouter(), project.store

    @routes.get("/terms")
    def terms(search: str = "", only: str = "", offset: Offset = 0) -> Answer:
        with store.reading():
            return glossary.listing(project, search, only, offset, _PAGE)

    @routes.get("/terms/{id}")
    def term(id: int) -> Answer:
        with store.reading():
            return glossary.summary(project, id) | {"contexts": glossary.contexts(project, id)}

    @routes.put("/terms/{id}")
    def decide(id: int, given: Decision) -> Answer:
        with store.writing():
            glossary.decide(project, id, glossary.Decision(**given.model_dump()))
            return glossary.summary(project, id)

    @routes.post("/terms")
    def add_term(given: OnePhrase) -> Answer:
        with store.writing():
            return glossary.summary(project, glossary.add_term(project, given.phrase))

    @routes.put("/types")
    def set_types(given: Types) -> None:
        with store.writing():
            glossary.set_types(project, given.version, [(one.was, one.name) for one in given.types])

    return routes


def _documents(project: Project, trainer: Trainer) -> APIRouter:
    routes, store = APIRouter(), project.store

    @routes.get("/documents")
    def documents(
        tag: Annotated[list[str], Query(default_factory=list, max_length=5)],
        search: Annotated[str, Query(max_length=500)] = "",
        only: Literal["", "open", "reviewed"] = "",
        offset: Offset = 0,
    ) -> Answer:
        with store.reading():
            return reviewing.listing(project, search, only, tag, offset, _PAGE)

    @routes.get("/documents/{number}")
    def document(number: int) -> Answer:
        with store.reading():
            suggested = trainer.model.extract(project.document(number), 10, 5)
            return reviewing.view(project, number, suggested)

    @routes.post("/documents/{number}/place")
    def place(number: int, given: OnePhrase) -> Answer:
        with store.reading():
            return reviewing.place(project, project.document(number), [given.phrase])[0]

    @routes.put("/documents/{number}")
    def review(number: int, given: Verdict) -> None:
        with store.writing():
            reviewing.save(project, number, given.version, given.keyphrases, given.rejected)
        trainer.retrain()

    return routes
