"""keyspan evaluate"""

import json
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

import keyspan
from keyspan.cli import options, reading
from keyspan.cli.progress import counted
from keyspan.errors import OptionError


class Protocol(StrEnum):
    generation = "generation"
    extraction = "extraction"
    maui = "maui"
    subjects = "subjects"
    candidates = "candidates"


class Format(StrEnum):
    table = "table"
    json = "json"


@reading.with_options
def evaluate(
    context: typer.Context,
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="Labelled documents.")],
    predictions: Annotated[
        str | None, typer.Option(metavar="FILE", help="JSON Lines to score, in place of a model.")
    ] = None,
    model: options.ModelName = None,
    method: options.MethodName = None,
    protocol: Annotated[
        Protocol | None,
        typer.Option(help="By default generation; for a thesaurus's model, subjects."),
    ] = None,
    output_format: Annotated[Format, typer.Option("--format")] = Format.table,
    settings: options.Settings = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
) -> None:
    """Score a model, or its predictions, against gold keyphrases."""
    from keyspan.readers.predictions import pair_with_gold

    documents = counted(reading.reader(context)(gold))
    if predictions is None:
        extractor = keyspan.load(
            model, method=method, language=language, options=options.settings(settings)
        )
        evaluation = extractor.evaluate(documents, protocol and protocol.value, jobs=jobs)
    elif model or method:
        raise OptionError("Give one of --predictions, --model and --method, not several.")
    else:
        results = pair_with_gold(documents, predictions)
        evaluation = keyspan.evaluate(
            results, (protocol or Protocol.generation).value, language=language or "auto"
        )
    print(json.dumps(asdict(evaluation)) if output_format == Format.json else _table(evaluation))


def _table(evaluation: "keyspan.Evaluation") -> str:
    lines = [
        f"{evaluation.documents:,} documents, {evaluation.protocol} protocol, in percent",
        f"{'':14}{'precision':>10}{'recall':>8}{'F1':>7}   95% interval of F1",
    ]
    for name, (low, high) in evaluation.intervals.items():
        if "f1" in name:
            precision, recall, f1 = (
                evaluation.scores[name.replace("f1", measure)]
                for measure in ("precision", "recall", "f1")
            )
            lines.append(
                f"{name:14}{precision:10.1f}{recall:8.1f}{f1:7.1f}   {low:.1f} to {high:.1f}"
            )
    if evaluation.protocol == "subjects":
        lines += [
            f"{name:14}{evaluation.scores[name]:10.1f}"
            for name in ("precision@1", "ndcg@5", "ndcg")
        ]
    lines += [f"{name.replace('_', ' ')}: {count:,}" for name, count in evaluation.counts.items()]
    return "\n".join(lines)
