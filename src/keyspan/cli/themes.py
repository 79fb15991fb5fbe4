"""keyspan themes"""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

import keyspan
from keyspan.cli import options, reading
from keyspan.cli.outputs import guarded
from keyspan.cli.progress import counted, say, say_if_slow

_LEFT_OUT = {
    "duplicates": "duplicates counted once",
    "empty": "empty and left out",
    "without_text": "with only a title",
    "without_value": "with no {by}",
    "far_dates": "with a {by} far from the rest, and in no trend",
    "without_theme": "in no theme",
}


@reading.with_options
def themes(
    context: typer.Context,
    inputs: options.Inputs,
    outputs: Annotated[
        list[Path],
        typer.Option(
            "--output", "-o", help="A .html, .json, .csv, .graphml or .txt file; repeatable."
        ),
    ],
    by: Annotated[
        str | None,
        typer.Option(metavar="FIELD", help="A year, date or group; by default the year."),
    ] = None,
    dates: options.Dates = None,
    author_keywords: Annotated[
        bool, typer.Option("--author-keywords", help="Add the records' own keywords.")
    ] = False,
    output_format: Annotated[
        str | None, typer.Option("--format", help="By default as the name ends; or documents.")
    ] = None,
    model: options.ModelName = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
) -> None:
    """Report a corpus's themes, and what is rising and falling."""
    from keyspan.themes.writers import formats_of, networks, write

    formats = formats_of(outputs, output_format)
    maps = [path for path, name in formats.items() if name == "vosviewer"]
    written = [*outputs, *map(networks.network_file, maps)]
    with ExitStack() as stack:
        for output in dict.fromkeys(written):
            stack.enter_context(guarded(output, inputs))
        report = keyspan.find_themes(
            counted(reading.reader(context, may_repeat=True)(*inputs, ignore=written)),
            by=by,
            dates=dates.value if dates else None,
            author_keywords=author_keywords,
            model=model,
            language=language,
            jobs=jobs,
            announce=say_if_slow(),
        )
        write(report, formats)
    notes = (
        f"{count:,} {_LEFT_OUT[name].format(by=report.by)}"
        for name, count in report.left_out.items()
        if count
    )
    say(
        "; ".join(
            [f"Found {len(report.themes)} themes in {len(report.documents):,} documents", *notes]
        )
    )
    if report.by is None:
        say("No year or date was found, so there are no trends. Name a field with --by.")
