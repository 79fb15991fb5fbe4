"""What both servers share: the guard, errors as JSON, the static files, and Uvicorn."""

import json
import mimetypes
import socket
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, model_validator
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, JSONResponse
from starlette.staticfiles import StaticFiles

from keyspan import __version__
from keyspan.errors import KeyspanError
from keyspan.service.guard import Access, Guard

MOST_ITEMS = 10_000  # of a list in a request
_STATIC = Path(__file__).parent / "static"
_PROBLEMS_SHOWN = 5


class Body(BaseModel):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _count_first(cls, given: Any) -> Any:
        """Validating a million wrong items would take gigabytes, for their errors."""
        for name, value in given.items() if isinstance(given, dict) else ():
            if name in cls.model_fields and isinstance(value, list) and len(value) > MOST_ITEMS:
                raise HTTPException(413, f"Send at most {MOST_ITEMS:,} {name} at a time.")
        return given


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()  # in ASCII, which can carry a lone surrogate


def new_app(
    title: str,
    page: str,
    access: Access,
    statuses: Mapping[type[KeyspanError], int] = {},
    larger: Mapping[str, int] = {},
) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from a CDN.
    app = FastAPI(
        title=title, version=__version__, docs_url=None, redoc_url=None, default_response_class=Json
    )
    app.add_middleware(Guard, access=access, larger=larger)
    mimetypes.add_type("text/javascript", ".js")  # Windows can have it as plain text
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    async def front_page() -> FileResponse:
        return FileResponse(_STATIC / page)

    @app.exception_handler(KeyspanError)
    async def refuse(_: Request, error: KeyspanError) -> Json:
        return Json({"detail": str(error)}, statuses.get(type(error), 422))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Json:
        # Without the input, which can be huge or not fit for JSON.
        problems = error.errors()[:_PROBLEMS_SHOWN]
        return Json(
            {
                "detail": [
                    {key: problem[key] for key in ("loc", "msg", "type")} for problem in problems
                ]
            },
            422,
        )

    @app.exception_handler(400)
    async def unreadable(_: Request, error: HTTPException) -> Json:
        return Json({"detail": "The body cannot be read. Send JSON in UTF-8."}, 422)

    return app


def listen(access: Access, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
    try:
        listener = socket.create_server((access.host, port), family=family, backlog=2048)
    except OSError as error:
        raise KeyspanError(
            f"Cannot listen on {access.host}, port {port}: {error.strerror or error}. "
            "Check --host, or choose another --port; 0 takes a free one."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(
    app: FastAPI, listener: socket.socket, access: Access, ready: Callable[[str], None]
) -> None:
    """Serve until Ctrl-C. `ready` is given the page's address."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.host, access.host)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    ready(address + (f"#token={quote(access.token, safe='')}" if access.token else ""))
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5, ws="none")
    uvicorn.Server(config).run([listener])
