"""keyspan experiment"""

from pathlib import Path
from typing import Annotated

import typer

from keyspan.cli import options
from keyspan.cli.progress import say


def experiment(
    recipe: Annotated[Path, typer.Argument(metavar="RECIPE.toml")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="Folder for the tables; a run in it resumes.")
    ],
    data: Annotated[
        Path | None,
        typer.Option(envvar="KEYSPAN_DATA", help="Folder that the recipe's data paths start from."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help='Run only cells with this in "table: row, column".'),
    ] = None,
    jobs: options.Jobs = 1,
) -> None:
    """Train and score the systems of a recipe, and write its tables."""
    from keyspan.experiments import run_recipe

    print(run_recipe(recipe, output, data=data, jobs=jobs, only=only or (), announce=say))
