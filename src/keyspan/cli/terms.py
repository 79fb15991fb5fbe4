"""keyspan terms"""

from enum import StrEnum
from typing import Annotated

import typer

import keyspan
from keyspan.cli import options, reading
from keyspan.cli.outputs import guarded
from keyspan.cli.progress import counted, say_if_slow

_IN_A_TABLE = 50


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


@reading.with_options
def terms(
    context: typer.Context,
    inputs: options.Inputs,
    k: Annotated[
        int | None, typer.Option("-k", min=0, help="Most terms: all, or 50 in a table.")
    ] = None,
    output: options.Output = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default, as the file's name ends.")
    ] = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
) -> None:
    """Rank the terms of a whole corpus, each with its variants."""
    from keyspan.writers import term_list

    format_name = term_list.choose_term_format(output_format, output)
    with guarded(output, inputs):
        documents = counted(reading.reader(context)(*inputs, ignore=[output] if output else []))
        found = keyspan.find_terms(
            documents, language=language, jobs=jobs, cluster=cluster, announce=say_if_slow()
        )
        most = _IN_A_TABLE if k is None and format_name == "table" else k
        term_list.write(found[:most], format_name, output)
