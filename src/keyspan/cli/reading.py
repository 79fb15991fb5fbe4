"""The options of every subcommand that reads documents."""

import inspect
from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from keyspan.cli.progress import say
from keyspan.document import Document

if TYPE_CHECKING:
    from keyspan.readers.reader import Reader
    from keyspan.readers.tally import Tally


class Embedded(StrEnum):
    keep = "keep"
    strip_ = "strip"  # a str has a method of the plain name
    label = "label"


class OnError(StrEnum):
    stop = "stop"
    skip = "skip"


def _option(
    name: str, kind: Any, text: str, default: object = None, metavar: str | None = None
) -> inspect.Parameter:
    option = typer.Option(help=text, metavar=metavar, rich_help_panel="Reading")
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


_OPTIONS = (
    _option("text_field", list[str] | None, "Column of the text; repeat to join several."),
    _option("title_field", str | None, "Column of the title."),
    _option("id_field", str | None, "Column of the id."),
    _option("keyphrase_field", str | None, "Column of the gold keyphrases."),
    _option("input_format", str | None, "Such as csv, ris or text, whatever the files' endings."),
    _option("encoding", str | None, "Such as cp1250 or shift-jis, if the text is not Unicode."),
    _option("sheet", list[str] | None, "A sheet's name, or number from 1; repeat for several."),
    _option("header_row", int | None, "The header's row, from 1; 0 if there is none.", metavar="N"),
    _option(
        "embedded_keywords",
        Embedded | None,
        'What to do with a "Keywords:" list in the text. By default train and evaluate strip '
        "one that holds the gold.",
    ),
    _option(
        "on_error",
        OnError | None,
        "By default a bad record stops the run, and a bad file in a folder is skipped.",
    ),
)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a subcommand, which finds them in its context."""
    own = inspect.signature(command).parameters

    @wraps(command)
    def run(**given: object) -> None:
        command(**{name: given[name] for name in own})

    parameters = [*own.values(), *_OPTIONS]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def given(context: typer.Context) -> dict[str, Any]:
    return {option.name: context.params[option.name] for option in _OPTIONS}


def configured(context: typer.Context, **changes: Any) -> "Reader":
    from keyspan.readers.reader import Reader

    return Reader.of(**given(context) | changes)


def reader(context: typer.Context, may_repeat: bool = False) -> Callable[..., Iterator[Document]]:
    """Like `keyspan.read` with the subcommand's options, and says at the end what was read."""
    from keyspan.readers.reader import IdWatch
    from keyspan.readers.tally import Tally

    configured(context)  # refuses a wrong option before any work

    def read(*paths: str, ignore: Collection[Path] = (), **changes: Any) -> Iterator[Document]:
        tally = Tally()
        documents = configured(context, **changes).from_paths(paths, ignore, tally)
        yield from documents if may_repeat else IdWatch().over(documents)
        summarise(tally)

    return read


def summarise(tally: "Tally") -> None:
    if tally.files:
        say(tally.summary())
