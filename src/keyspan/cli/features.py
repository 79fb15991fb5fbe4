"""keyspan features"""

from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli import options
from keyspan.cli.progress import counted


def features(
    context: typer.Context,
    inputs: options.Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .arff file to write.")],
    unlabelled: options.Unlabelled = None,
    language: options.Language = None,
    text_field: options.TextFields = None,
    title_field: options.TitleField = None,
    id_field: options.IdField = None,
    keyphrase_field: options.KeyphraseField = None,
    embedded_keywords: options.EmbeddedKeywords = options.Embedded.keep,
    on_error: options.ErrorPolicy = None,
) -> None:
    """Write the toolkit's table: each noun phrase with its ten statistics."""
    from keyspan.methods.toolkit.table import export

    options.check_not_input(output, inputs)
    read = options.reader(context)
    pooled = counted(read(*unlabelled or (), keyphrase_field=None))
    export(counted(read(*inputs, ignore=[output])), pooled, output, language or "en")
