"""keyspan extract"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import keyspan
from keyspan import writers
from keyspan.cli import options
from keyspan.cli.progress import counted
from keyspan.errors import OptionError


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"


def extract(
    inputs: options.Inputs,
    model: options.ModelName = None,
    method: options.MethodName = None,
    k: Annotated[
        str, typer.Option("-k", metavar="N|auto", help="Most present phrases; auto: the selected.")
    ] = "10",
    absent: Annotated[str, typer.Option(metavar="N|auto", help="Most absent phrases.")] = "auto",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="File to write.")
    ] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default, as the file's name ends.")
    ] = None,
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Add the title and text as read.")
    ] = False,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    text_field: options.TextFields = None,
    title_field: options.TitleField = None,
    id_field: options.IdField = None,
    keyphrase_field: options.KeyphraseField = None,
) -> None:
    """Give the keyphrases of each document."""
    limits = options.count("-k", k), options.count("--absent", absent)
    format_name = writers.choose_format(output_format, output)
    if output and output.resolve() in {Path(name).resolve() for name in inputs}:
        raise OptionError(f"The output {output} is also an input. Choose another name for it.")
    extractor = keyspan.load(model, method=method, language=language)
    documents = keyspan.read(
        *inputs,
        text_field=text_field or (),
        title_field=title_field,
        id_field=id_field,
        keyphrase_field=keyphrase_field,
    )
    results = counted(extractor.pipe(documents, *limits, jobs=jobs))
    writers.write(results, format_name, output, writers.Layout(include_text, output is not None))
