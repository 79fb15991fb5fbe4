"""The options that several subcommands share."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import keyspan
from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.methods import METHODS

_READING = "Reading"

Inputs = Annotated[
    list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
]
ModelName = Annotated[
    str | None,
    typer.Option("--model", "-m", help="A model folder, or author (the default) or indexer."),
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
    str | None, typer.Option(help="Stop words and stemmer, such as de. The model's by default.")
]
Unlabelled = Annotated[
    list[str] | None,
    typer.Option(metavar="INPUT", help="More text of the same kind, to count phrases in."),
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="An option of the method.")
]
TextFields = Annotated[
    list[str] | None,
    typer.Option(help="Column of the text; repeat to join several.", rich_help_panel=_READING),
]
TitleField = Annotated[
    str | None, typer.Option(help="Column of the title.", rich_help_panel=_READING)
]
IdField = Annotated[str | None, typer.Option(help="Column of the id.", rich_help_panel=_READING)]
KeyphraseField = Annotated[
    str | None, typer.Option(help="Column of the gold keyphrases.", rich_help_panel=_READING)
]


class Embedded(StrEnum):
    keep = "keep"
    strip_ = "strip"  # a str has a method of the plain name
    label = "label"


class OnError(StrEnum):
    stop = "stop"
    skip = "skip"


EmbeddedKeywords = Annotated[
    Embedded,
    typer.Option(help='What to do with a "Keywords:" list in the text.', rich_help_panel=_READING),
]
ErrorPolicy = Annotated[
    OnError | None,
    typer.Option(
        help="By default a bad record stops the run, and a bad file in a folder is skipped.",
        rich_help_panel=_READING,
    ),
]


def reader(context: typer.Context) -> Callable[..., Iterator[Document]]:
    """`keyspan.read`, set up with the command's reading options."""
    return partial(keyspan.read, **reading(context))


def reading(context: typer.Context) -> dict[str, Any]:
    given = context.params
    names = ("title_field", "id_field", "keyphrase_field", "embedded_keywords", "on_error")
    return {"text_field": given["text_field"] or ()} | {name: given[name] for name in names}


def settings(given: list[str] | None) -> dict[str, str]:
    chosen = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise OptionError(f"--set is {text!r}. Give it as KEY=VALUE, such as seed=1.")
        chosen[key.strip()] = value.strip()
    return chosen


def check_not_input(output: Path | None, inputs: list[str]) -> None:
    if output and output.resolve() in {Path(name).resolve() for name in inputs}:
        raise OptionError(f"The output {output} is also an input. Choose another name for it.")


def count(flag: str, value: str) -> int | Literal["auto"]:
    if value == "auto":
        return "auto"
    if not (value.isdecimal() and len(value) < 10):
        raise OptionError(f"{flag} is {value!r}. Give a whole number from 0, or auto.")
    return int(value)
