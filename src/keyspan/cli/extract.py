"""keyspan extract"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import keyspan
from keyspan import writers
from keyspan.cli import options
from keyspan.cli.progress import counted


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"


def extract(
    context: typer.Context,
    inputs: options.Inputs,
    model: options.ModelName = None,
    method: options.MethodName = None,
    k: Annotated[
        str | None,
        typer.Option("-k", metavar="N|auto", help="Most present phrases (10); auto: the selected."),
    ] = None,
    absent: Annotated[str, typer.Option(metavar="N|auto", help="Most absent phrases.")] = "auto",
    output: options.Output = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default, as the file's name ends.")
    ] = None,
    include_text: Annotated[
        bool, typer.Option("--include-text", help="Add the title and text as read.")
    ] = False,
    keep_fields: Annotated[
        bool, typer.Option("--keep-fields", help="Carry the input's columns through.")
    ] = False,
    exclude: Annotated[Path | None, typer.Option(help="File of phrases never to give.")] = None,
    vocabulary: Annotated[
        Path | None, typer.Option(help="File of terms: give every match, and nothing else.")
    ] = None,
    settings: options.Settings = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    text_field: options.TextFields = None,
    title_field: options.TitleField = None,
    id_field: options.IdField = None,
    keyphrase_field: options.KeyphraseField = None,
    embedded_keywords: options.EmbeddedKeywords = options.Embedded.keep,
    on_error: options.ErrorPolicy = None,
) -> None:
    """Give the keyphrases of each document."""
    present = None if k is None else options.count("-k", k)
    format_name = writers.choose_format(output_format, output)
    lists = [str(path) for path in (exclude, vocabulary) if path]
    options.check_not_input(output, [*inputs, *lists])
    extractor = keyspan.load(
        model, method=method, language=language, options=options.settings(settings)
    )
    documents = options.reader(context)(*inputs, ignore=[*lists, *([output] if output else [])])
    results = extractor.pipe(
        documents,
        present,
        options.count("--absent", absent),
        exclude=exclude or (),
        vocabulary=vocabulary,
        jobs=jobs,
    )
    layout = writers.Layout(include_text, keep_fields, output is not None, extractor.language)
    writers.write(counted(results), format_name, output, layout)
