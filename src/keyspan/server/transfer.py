"""Files into and out of a project, from the page."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from starlette.responses import Response

from keyspan.annotation import nestor
from keyspan.annotation.exports import export
from keyspan.annotation.intake import add_documents
from keyspan.annotation.project import Project
from keyspan.annotation.trainer import Trainer
from keyspan.errors import InputError
from keyspan.readers import read
from keyspan.readers.phrase_lists import read_entries

UPLOADS = {"/api/import/documents": 200_000_000}
_NAMES = {"labels": "labels.jsonl", "iob": "tokens.iob", "model": "model.zip"}


async def _content(request: Request) -> bytes:
    return await request.body()


Content = Annotated[bytes, Depends(_content)]


def routes(project: Project, trainer: Trainer) -> APIRouter:
    router = APIRouter()

    @router.post("/import/vocabulary")
    def import_vocabulary(name: str, content: Content) -> dict[str, int]:
        with _as_file(name, content) as path:
            entries = read_entries(path)
        with project.store.writing():
            return {"forms": nestor.adopt(project, entries, path.name)}

    @router.post("/import/documents")
    def import_documents(name: str, content: Content, text_field: str = "") -> dict[str, int]:
        with _as_file(name, content) as path:
            # Read as a folder, so that a document's id is the file's name and not its path.
            documents = list(read(path.parent, text_field=text_field or (), on_error="stop"))
        added = add_documents(project, documents)
        trainer.retrain()
        return {"added": added, "known": len(documents) - added}

    @router.get("/export/{what}")
    def download(
        what: Literal["vocabulary", "table", "labels", "iob", "model"],
        part: Literal["all", "words", "phrases"] = "all",
        with_tags: bool = False,
    ) -> Response:
        with tempfile.TemporaryDirectory(prefix="keyspan-") as folder:
            path = Path(folder, what)
            export(project, what, path, part, with_tags)
            if path.is_dir():
                path = Path(shutil.make_archive(str(path), "zip", folder, what))
            name = _NAMES.get(what, f"{what if part == 'all' else part}.csv")
            headers = {"Content-Disposition": f'attachment; filename="{name}"'}
            return Response(path.read_bytes(), 200, headers, "application/octet-stream")

    return router


@contextmanager
def _as_file(name: str, content: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="keyspan-") as folder:
        path = Path(folder, re.sub(r"[^\w .()-]", "_", name)[-60:].strip(". ") or "upload")
        path.write_bytes(content)
        try:
            yield path
        except InputError as error:
            raise InputError(
                str(error).replace(str(path), path.name).replace(folder, path.name)
            ) from None
