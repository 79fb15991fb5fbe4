"""keyspan features"""

from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli import options, reading
from keyspan.cli.outputs import guarded
from keyspan.cli.progress import counted


@reading.with_options
def features(
    context: typer.Context,
    inputs: options.Inputs,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv or .arff file to write.")],
    unlabelled: options.Unlabelled = None,
    language: options.Language = None,
) -> None:
    """Write the toolkit's table: each noun phrase with its ten statistics."""
    from keyspan.papers.toolkit.table import export

    read = reading.reader(context)
    with guarded(output, [*inputs, *(unlabelled or ())]):
        pooled = counted(read(*unlabelled or (), ignore=[output], keyphrase_field=None))
        export(counted(read(*inputs, ignore=[output])), pooled, output, language or "en")
