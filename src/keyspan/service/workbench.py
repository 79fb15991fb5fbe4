"""The routes behind the annotation page. They serve that page alone, and may change."""

from collections import Counter
from hashlib import sha256
from typing import Annotated, Literal

from fastapi import APIRouter, FastAPI
from pydantic import Field

from keyspan.readers.entry import State
from keyspan.service import transfer
from keyspan.service.changes import Action, Answer, Token, commit
from keyspan.service.guard import Access
from keyspan.service.hosting import Body, Json, new_app
from keyspan.service.transfer import Conditions
from keyspan.workbench import glossary, history, reviewing
from keyspan.workbench.dimensions import TAGS
from keyspan.workbench.paging import Place
from keyspan.workbench.pivot import Pivot, Question
from keyspan.workbench.project import Project
from keyspan.workbench.ranking import rank_terms
from keyspan.workbench.records import Change, ConflictError, NotFoundError
from keyspan.workbench.store import StoreError
from keyspan.workbench.suggestion import role_shares
from keyspan.workbench.trainer import Trainer

_STATUSES = {ConflictError: 409, NotFoundError: 404, StoreError: 503}
_HISTORY = 30
Phrase = Annotated[str, Field(max_length=500)]
Phrases = Annotated[list[Phrase], Field(default_factory=list, max_length=2000)]
Most = Annotated[int, Field(ge=1, le=2000)]


class Listing(Body):
    search: Phrase = ""
    only: Phrase = ""
    where: Conditions
    row: Annotated[int, Field(ge=0, lt=10**9)] | None = None
    side: Literal["around", "before", "after"] = "around"


class Decision(Action):
    version: int
    state: State
    name: Phrase
    type: Phrase | None = None
    notes: Annotated[str, Field(max_length=10_000)] = ""
    without: Phrases


class OnePhrase(Action):
    phrase: Phrase


class TypeRow(Body):
    name: Phrase
    was: Phrase | None = None
    role: Literal["item", "problem", "action"] | None = None
    column: Phrase | None = None


class Types(Action):
    version: int
    types: Annotated[list[TypeRow], Field(max_length=200)]
    longest: bool = True


class Verdict(Action):
    version: int
    keyphrases: Annotated[list[Phrase], Field(max_length=2000)]
    rejected: Phrases
    added: Phrases
    corrected: bool = True


class Removing(Action):
    removed: bool


class Reversal(Action):
    of: Token


class Table(Body):
    rows: Phrase = TAGS
    columns: Phrase = ""
    amount: Phrase = ""
    where: Conditions
    most_rows: Most = 50
    most_columns: Most = 24
    row_search: Phrase = ""
    column_search: Phrase = ""


def workbench(project: Project, trainer: Trainer, access: Access) -> FastAPI:
    app = new_app("keyspan annotate", "annotate.html", access, _STATUSES, transfer.UPLOADS)
    store = project.store

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/status")
    def status() -> Answer:
        with store.reading():
            index, present, columns = project.index, project.present, project.columns
            states = Counter(term.state for term in index.terms.values())
            states["open"] -= len(index.unmentioned)
            return {
                "name": store.path.name,
                "project": sha256(bytes(store.path.resolve())).hexdigest()[:16],
                "documents": int(present.sum()),
                "reviewed": len(project.reviews),
                "terms": states,
                "coverage": project.tagging.coverage,
                "settings": vars(store.settings),
                "imports": [
                    {"id": id, **vars(imported), "same_as": len(imported.same_as)}
                    for id, imported in sorted(store.imports.items())
                ],
                "dimensions": list(project.dimensions),
                "columns": project.column_names,
                "amounts": list(columns.amounts),
                "text_columns": project.concordance.columns,
                "unread": columns.faults(present),
                "far": columns.far_dates(present),
                "removed": int(project.held.sum() - present.sum()),
                "history": store.history(_HISTORY),
                "training": trainer.status(),
            }

    @app.post("/api/reverse")
    def reverse(given: Reversal) -> Answer:
        answer = commit(project, given.action, lambda: history.reversal(project, given.of), True)
        if answer["changed"][0]["kind"] == "import":
            rank_terms(project)
        return answer

    @app.post("/api/retrain")
    def retrain() -> None:
        trainer.retrain(now=True)

    @app.post("/api/pivot")
    def pivot(given: Table) -> Json:
        with store.reading():
            question = Question(**given.model_dump(exclude={"most_rows", "most_columns"}))
            return Json(Pivot(project, question).page(given.most_rows, given.most_columns))

    for routes in (
        _terms(project),
        _documents(project, trainer),
        transfer.routes(project, trainer),
    ):
        app.include_router(routes, prefix="/api")
    with store.reading():
        project.prepare()
        role_shares([("", "pump", "")], project.analyser)  # opens its model
    return app


def _terms(project: Project) -> APIRouter:
    routes, store = APIRouter(), project.store

    @routes.post("/terms/list")
    def terms(given: Listing) -> Json:
        with store.reading():
            return Json(
                glossary.listing(project, given.search, given.only, Place(given.row, given.side))
            )

    @routes.get("/terms/{id}")
    def term(id: int) -> Json:
        with store.reading():
            return Json(glossary.details(project, id))

    @routes.put("/terms/{id}")
    def decide(id: int, given: Decision) -> Answer:
        decision = glossary.Decision(**given.model_dump(exclude={"action"}))
        return commit(project, given.action, lambda: glossary.decide(project, id, decision))

    @routes.post("/terms")
    def add_term(given: OnePhrase) -> Answer:
        answer = commit(project, given.action, lambda: glossary.add_term(project, given.phrase)[1])
        with store.reading():
            return answer | {"id": glossary.add_term(project, given.phrase)[0]}

    @routes.put("/types")
    def set_types(given: Types) -> Answer:
        rows = [glossary.TypeRow(**row.model_dump()) for row in given.types]
        return commit(
            project,
            given.action,
            lambda: glossary.set_types(project, given.version, rows, given.longest),
        )

    return routes


def _documents(project: Project, trainer: Trainer) -> APIRouter:
    routes, store = APIRouter(), project.store

    @routes.post("/documents/list")
    def documents(given: Listing) -> Json:
        place = Place(given.row, given.side)
        with store.reading():
            return Json(reviewing.listing(project, given.search, given.only, given.where, place))

    @routes.get("/documents/{number}")
    def document(number: int) -> Json:
        with store.reading():
            suggested = trainer.model.extract(project.document(number), 10)
            return Json(reviewing.view(project, number, suggested))

    @routes.post("/documents/{number}/place")
    def place(number: int, given: OnePhrase) -> Answer:
        with store.reading():
            return reviewing.place(project, project.document(number), [given.phrase])[0]

    @routes.put("/documents/{number}")
    def review(number: int, given: Verdict) -> Answer:
        def change() -> Change:
            return reviewing.save(project, number, **given.model_dump(exclude={"action"}))

        answer = commit(project, given.action, change)
        trainer.retrain()
        return answer

    @routes.put("/documents/{number}/removed")
    def remove(number: int, given: Removing) -> Answer:
        return commit(
            project, given.action, lambda: reviewing.remove(project, number, given.removed)
        )

    return routes
