"""keyspan export"""

from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli.annotate import warn_of_unread
from keyspan.cli.outputs import guarded
from keyspan.errors import OptionError
from keyspan.writers import ending_of


class What(StrEnum):
    vocabulary = "vocabulary"
    skos = "skos"
    table = "table"
    triples = "triples"
    pivot = "pivot"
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
    rows: Annotated[
        str, typer.Option(help="Of the pivot: a type, tags, triples, a column or 'COLUMN (month)'.")
    ] = "tags",
    columns: Annotated[str, typer.Option(help="Of the pivot: likewise.")] = "",
    amount: Annotated[
        str, typer.Option("--sum", metavar="COLUMN", help="Sum this, and do not count documents.")
    ] = "",
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE", help="Only documents with it, as Item=pump; repeatable."
        ),
    ] = None,
    base_uri: Annotated[str, typer.Option(help="Of SKOS: how each concept's URI begins.")] = "",
) -> None:
    """Write out a project's vocabulary, tables, labels or model."""
    from keyspan.workbench import exports
    from keyspan.workbench.pivot import Question
    from keyspan.workbench.project import Project
    from keyspan.workbench.store import Store

    if output.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise OptionError(f"Cannot write a workbook. End {output} in .csv, which Excel opens.")
    if what == What.vocabulary and ending_of(output) in (".ttl", ".rdf", ".nt"):
        what = What.skos
    question = Question(
        rows, columns, amount, [condition.split("=", 1) for condition in where or ()]
    )
    if what != What.pivot and question != Question("tags", where=[]):
        raise OptionError("--rows, --columns, --sum and --where shape a pivot. Export `pivot`.")
    with guarded(output, [path]), closing(Store(path, read_only=True)) as store:
        project = Project(store)
        with store.reading():
            for name, *value in question.where:
                if not value or not project.dimension(name).having(value).any():
                    raise OptionError(
                        f"No document has {'='.join([name, *value])}. Give --where NAME=VALUE, "
                        f"with a value that `--rows {name!r}` lists."
                    )
            if what == What.pivot:
                warn_of_unread(project.columns.faults(project.present))
        exports.export(project, what.value, output, part.value, with_tags, question, base_uri)
