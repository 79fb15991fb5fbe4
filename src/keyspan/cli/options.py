"""The options that several subcommands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

import keyspan.api  # noqa: F401 (with it, every method is registered)
from keyspan.errors import OptionError
from keyspan.training import METHODS


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"


Dates = Annotated[
    DateOrder | None,
    typer.Option(help="Day or month first, for files whose own dates do not tell."),
]
Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
ModelName = Annotated[
    str | None,
    typer.Option(
        "--model", "-m", help="A model folder, author (the default), accurate, indexer or notes."
    ),
]
MethodName = Annotated[str | None, typer.Option("--method", help=f"One of {', '.join(METHODS)}.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", dir_okay=False, help="File to write.")
]
Jobs = Annotated[int, typer.Option(min=1, help="Cores to use.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers to use.")
]
Language = Annotated[
    str | None, typer.Option(help="Such as de. By default auto, or a trained model's own.")
]
Unlabelled = Annotated[
    list[str] | None,
    typer.Option(metavar="INPUT", help="More text of the same kind, to count phrases in."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", "--options", metavar="KEY=VALUE", help="An option of the method."),
]


def settings(given: list[str] | None) -> dict[str, str]:
    chosen = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise OptionError(f"--set is {text!r}. Give it as KEY=VALUE, such as seed=1.")
        chosen[key.strip()] = value.strip()
    return chosen


def count(flag: str, value: str) -> int | Literal["auto"]:
    if value == "auto":
        return "auto"
    if not (value.isdecimal() and len(value) < 10):
        raise OptionError(f"{flag} is {value!r}. Give a whole number from 0, or auto.")
    return int(value)
