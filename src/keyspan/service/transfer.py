"""Files into and out of a project, from the page."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field
from starlette.responses import Response

from keyspan.errors import InputError, KeyspanError, collected_warnings, spell
from keyspan.readers.phrase_lists import read_entries
from keyspan.service.changes import Action, Answer, Token, commit
from keyspan.service.hosting import Body
from keyspan.workbench import intake, nestor
from keyspan.workbench.exports import export
from keyspan.workbench.ids import set_id_column
from keyspan.workbench.incoming import Incoming, read_incoming
from keyspan.workbench.pivot import Question
from keyspan.workbench.project import Project
from keyspan.workbench.purging import purge
from keyspan.workbench.ranking import rank_terms
from keyspan.workbench.trainer import Trainer

UPLOADS = {"/api/import/documents": 200_000_000}
_NAMES = {
    "skos": "vocabulary.ttl",
    "labels": "labels.jsonl",
    "iob": "tokens.iob",
    "model": "model.zip",
}
# What the page calls the command's options.
_CHOICES = {"dmy": "day first", "mdy": "month first", ".": "1,234.50", ",": "1.234,50"}
_CONTROLS = {
    "dates": "“Dates”",
    "decimal": "“Amounts”",
    "text_field": "“Text columns”",
    "title_field": "“Title column”",
    "id_field": "“Id column”",
    "keyphrase_field": "“Keyphrase column”",
    "encoding": "“Encoding”",
    "sheet": "“Sheet”",
    "header_row": "“Header row”",
    "input_format": "“Format”",
    "ignore_ids": "“Count every row, whatever its id”",
    "vocabulary": "“A vocabulary”",
    "with_tags": "“Label unreviewed documents”",
}

Condition = Annotated[
    list[Annotated[str, Field(max_length=500)]], Field(min_length=1, max_length=4)
]
Conditions = Annotated[list[Condition], Field(default_factory=list, max_length=10)]


class Upload(BaseModel):
    name: str
    action: Token = ""
    preview: bool = False
    text_field: list[str] = []
    title_field: str | None = None
    id_field: str | None = None
    keyphrase_field: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    input_format: str | None = None
    decimal: Literal["", ".", ","] = ""
    dates: Literal["", "dmy", "mdy"] = ""
    by_id: bool = True


class Amendment(Action):
    version: int
    decimal: Literal[".", ","]
    dates: Literal["", "dmy", "mdy"]
    taken_back: bool


class IdColumn(Action):
    column: str


class Export(Body):
    part: Literal["all", "words", "phrases"] = "all"
    with_tags: bool = False
    rows: str = "tags"
    columns: str = ""
    amount: str = ""
    where: Conditions
    row_search: str = ""
    column_search: str = ""


async def _content(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_content)]


def routes(project: Project, trainer: Trainer) -> APIRouter:
    router, store = APIRouter(), project.store

    @router.post("/import/vocabulary")
    def import_vocabulary(name: str, content: Content, action: Token = "") -> Answer:
        with _as_file(name, content) as path:
            entries = read_entries(path, store.settings.language)
        return commit(project, action, lambda: nestor.adopt(project, entries, path.name))

    @router.post("/import/documents")
    def import_documents(given: Annotated[Upload, Query()], content: Content) -> Answer:
        incoming = _incoming(project, given, content)

        def plan() -> intake.Plan:
            try:
                return intake.plan(project, incoming, given.decimal, given.dates, given.by_id)
            except InputError as error:
                raise InputError(spell(error.message, _as_control)) from None

        if given.preview:
            with store.reading():
                preview = plan().preview(project)
            return preview | {
                "warnings": [spell(note, _as_control) for note in preview["warnings"]]
            }
        return settled(commit(project, given.action, lambda: intake.take_in(project, plan())))

    @router.put("/imports/{id}")
    def amend(id: int, given: Amendment) -> Answer:
        changes = given.model_dump(exclude={"action"})
        return settled(commit(project, given.action, lambda: intake.amend(project, id, **changes)))

    @router.put("/id-column")
    def set_ids(given: IdColumn) -> Answer:
        return settled(commit(project, given.action, lambda: set_id_column(project, given.column)))

    @router.post("/purge")
    def purge_documents() -> Answer:
        return settled({"purged": purge(project)})

    def settled(answer: Answer) -> Answer:
        rank_terms(project)
        with store.reading():
            project.prepare()
        trainer.retrain()
        return answer

    @router.post("/export/{what}")
    def download(
        what: Literal["vocabulary", "skos", "table", "triples", "pivot", "labels", "iob", "model"],
        given: Export,
    ) -> Response:
        question = Question(**given.model_dump(exclude={"part", "with_tags"}))
        with _scratch() as folder, collected_warnings() as warnings:
            path = folder / what
            export(project, what, path, given.part, given.with_tags, question)
            if path.is_dir():
                path = Path(shutil.make_archive(str(path), "zip", folder, what))
            name = _NAMES.get(what, f"{what if given.part == 'all' else given.part}.csv")
            headers = {
                "Content-Disposition": f'attachment; filename="{name}"',
                "X-Warnings": json.dumps(
                    [_for_the_page(warning.message, folder) for warning in warnings[:3]]
                ),
            }
            return Response(path.read_bytes(), 200, headers, "application/octet-stream")

    return router


def _incoming(project: Project, given: Upload, content: bytes) -> Incoming:
    options: dict[str, Any] = given.model_dump(
        exclude={"name", "action", "preview", "decimal", "dates", "by_id"}
    )
    with project.store.reading():
        earlier = [imported.options for _, imported in sorted(project.store.imports.items())]
    with _as_file(given.name, content) as path:
        [incoming] = read_incoming(path, options | {"on_error": "skip"}, earlier)
    # A document that is the whole file goes by the file's name, and not by this copy's path.
    documents = [
        replace(document, id=path.name) if document.id == str(path) else document
        for document in incoming.documents
    ]
    unreadable, warnings = (
        [_for_the_page(message, path.parent) for message in own]
        for own in (incoming.unreadable, incoming.warnings)
    )
    return replace(
        incoming, name=path.name, documents=documents, unreadable=unreadable, warnings=warnings
    )


@contextmanager
def _as_file(name: str, content: bytes) -> Iterator[Path]:
    with _scratch() as folder:
        path = folder / (re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "upload")
        path.write_bytes(content)
        yield path


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="keyspan-") as folder:
        try:
            yield Path(folder)
        except KeyspanError as error:
            raise type(error)(_for_the_page(error.message, Path(folder))) from None


def _for_the_page(message: str, folder: Path) -> str:
    """Without the path of the copy, and with the page's controls for the options."""
    message = re.sub(re.escape(str(folder)) + r"[/\\]?", "", message)
    return spell(message, _as_control)


def _as_control(name: str, value: str) -> str:
    return f"{_CONTROLS.get(name, name)} {_CHOICES.get(value, value)}".rstrip()
