"""keyspan extract"""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import keyspan
from keyspan import writers
from keyspan.cli import options, reading
from keyspan.cli.flags import as_flag
from keyspan.cli.outputs import guarded
from keyspan.cli.progress import counter, say
from keyspan.errors import OptionError


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    parquet = "parquet"
    annif = "annif"
    annif_json = "annif-json"


@reading.with_options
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
    exclude: Annotated[
        list[Path] | None, typer.Option(help="File of phrases never to give; may be repeated.")
    ] = None,
    vocabulary: Annotated[
        list[Path] | None,
        typer.Option(
            help="Terms or a thesaurus: give every match, and nothing else; may be repeated."
        ),
    ] = None,
    longest: Annotated[
        bool, typer.Option("--longest", help="Of a vocabulary's matches that overlap, the longest.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the features that moved each score most.")
    ] = False,
    min_words: Annotated[int, typer.Option(metavar="N", help="Least words in a phrase.")] = 1,
    max_words: Annotated[
        int | None, typer.Option(metavar="N", help="Most words in a phrase.")
    ] = None,
    seeds: Annotated[
        list[str] | None,
        typer.Option(
            "--seeds",
            "--seed-word",
            metavar="WORD",
            help="Favour phrases that hold it; may be repeated.",
        ),
    ] = None,
    settings: options.Settings = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on where a run into the same file stopped.")
    ] = False,
) -> None:
    """Give the keyphrases of each document."""
    from keyspan.api.model import extractor
    from keyspan.bulk import extract_files
    from keyspan.bulk.shards import Task
    from keyspan.pipeline.extraction import Extraction
    from keyspan.pipeline.steering import Steering
    from keyspan.runtime.workers import Workers

    limits = None if k is None else options.count("-k", k), options.count("--absent", absent)
    steering = Steering.of(min_words, max_words, seeds or ())
    extraction = Extraction(*limits, exclude or (), vocabulary or None, longest, explain, steering)
    format_name = writers.choose_format(output_format, output)
    lists = [*(exclude or ()), *(vocabulary or ())]
    if format_name == "parquet" and output is None:
        raise OptionError("Parquet goes to a file. Name it with -o.")
    if resume and output is None:
        raise OptionError("--resume goes on with a file. Name it with -o.")
    with guarded(output, [*inputs, *lists], Path(model) if model else None):
        loaded = keyspan.load(
            model, method=method, language=language, options=options.settings(settings)
        )
        layout = writers.Layout(
            include_text, keep_fields, output is not None, loaded.language, explain
        )
        find = extractor(loaded, extraction)
        try:
            with counter() as progress:
                tally = extract_files(
                    Task(
                        reading.configured(context),
                        find,
                        find.routing.language,
                        format_name,
                        layout,
                    ),
                    inputs,
                    output,
                    Workers(jobs, cluster),
                    ignored=[*lists, *([output] if output else [])],
                    settings=_deciding(context.params),
                    resume=resume,
                    progress=progress,
                )
        except KeyboardInterrupt:
            if output:
                say("Stopped. To go on from here, run the same command with --resume.")
            raise
    reading.summarise(tally)


def _deciding(given: Mapping[str, Any]) -> dict[str, object]:
    """The options that decide what is written, with files by their content."""
    from keyspan.pipeline import modelstore

    files = {name: given[name] or () for name in ("exclude", "vocabulary")}
    if given["model"]:
        files["model"] = [modelstore.locate(given["model"]) / modelstore.MANIFEST]
    values = dict(given) | {
        name: [
            modelstore.checksum_of(Path(path)) if Path(path).is_file() else path for path in paths
        ]
        for name, paths in files.items()
    }
    names = {"settings": "options", "output_format": "format"}
    return {
        as_flag(names.get(name, name)): value
        for name, value in values.items()
        if name not in ("inputs", "output", "jobs", "cluster", "resume")
    }
