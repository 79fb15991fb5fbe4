"""keyspan pretrain"""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import keyspan
from keyspan.cli import models, options, reading
from keyspan.cli.progress import counted, printable
from keyspan.errors import OptionError


class Objective(StrEnum):
    ssr = "ssr"
    ssp = "ssp"
    ti = "ti"
    tg = "tg"


@reading.with_options
def pretrain(
    context: typer.Context,
    inputs: options.Inputs,
    objective: Annotated[
        Objective,
        typer.Option(help="Salient span recovery or prediction, text infilling, or titles."),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Folder to save the model in.")
    ] = None,
    base: Annotated[
        str,
        typer.Option("--from", metavar="MODEL", help="A generator, a Hugging Face model, or none."),
    ] = "facebook/bart-base",
    preview: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Show N examples, and train nothing."),
    ] = None,
    unlabelled: options.Unlabelled = None,
    valid: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT", help="Documents to choose the checkpoint on."),
    ] = None,
    settings: options.Settings = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
) -> None:
    """Adapt a generator to a domain, with no labels."""
    read = reading.reader(context)
    shared: dict[str, Any] = {
        "documents": counted(read(*inputs)),
        "objective": objective.value,
        "base": base,
        "unlabelled": counted(read(*unlabelled or (), keyphrase_field=None)),
        "language": language,
        "options": options.settings(settings),
    }
    if preview:
        from keyspan.api.pretraining import preview_pretraining

        for document, source, target in preview_pretraining(count=preview, **shared):
            print(printable(f"id: {document.id}\nsource: {source}\ntarget: {target}\n"))
    elif output is None:
        raise OptionError("Name a folder for the model with -o, or ask for --preview.")
    else:
        checked = read(*valid or (), keyphrase_field=None)
        learn = partial(keyspan.pretrain, valid=checked, jobs=jobs, cluster=cluster, **shared)
        models.make(learn, output, _report)


def _report(training: Mapping[str, Any]) -> Iterator[str]:
    yield "Pre-trained with {objective} on {unlabelled_documents:,} documents".format(**training)
    yield from models.losses(training)
