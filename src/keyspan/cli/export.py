"""keyspan export"""

from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli.outputs import guarded
from keyspan.errors import OptionError


class What(StrEnum):
    vocabulary = "vocabulary"
    table = "table"
    labels = "labels"
    iob = "iob"
    model = "model"


class Part(StrEnum):
    all = "all"
    words = "words"
    phrases = "phrases"


def export(
    path: Annotated[Path, typer.Argument(metavar="PROJECT", help="The project's file.")],
    what: What,
    output: Annotated[Path, typer.Option("--output", "-o", help="A file; for a model, a folder.")],
    part: Annotated[
        Part, typer.Option(help="Of the vocabulary; Nestor has a file of each.")
    ] = Part.all,
    with_tags: Annotated[
        bool,
        typer.Option("--with-tags", help="Label unreviewed documents with their accepted terms."),
    ] = False,
) -> None:
    """Write out a project's vocabulary, tagged table, labels or model."""
    from keyspan.annotation import exports
    from keyspan.annotation.project import Project
    from keyspan.annotation.store import Store

    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise OptionError(f"Cannot write a workbook. End {output} in .csv, which Excel opens.")
    with guarded(output, [path]), closing(Store(path)) as store:
        exports.export(Project(store), what.value, output, part.value, with_tags)
