"""The options that `serve` and `annotate` share."""

from typing import Annotated

import typer

from keyspan.errors import require

_PANEL = "Network"

Port = Annotated[
    int, typer.Option(min=0, max=65535, help="0 takes a free one.", rich_help_panel=_PANEL)
]
Host = Annotated[
    str,
    typer.Option(
        help="Address to listen on; beyond loopback it needs a token.", rich_help_panel=_PANEL
    ),
]
Token = Annotated[
    str | None,
    typer.Option(
        envvar="KEYSPAN_TOKEN", help="Secret that every request must carry.", rich_help_panel=_PANEL
    ),
]
HostNames = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A further name of this server.", rich_help_panel=_PANEL),
]


def require_server() -> None:
    for module in ("fastapi", "uvicorn"):
        require(module, "server")
