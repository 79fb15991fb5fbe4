"""keyspan train"""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import keyspan
from keyspan.cli import models, options, reading
from keyspan.cli.progress import counted


@reading.with_options
def train(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder to save the model in.")],
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Labelled documents; none with --unlabelled."),
    ] = None,
    method: options.MethodName = None,
    base: Annotated[
        str, typer.Option("--from", metavar="MODEL", help="A model, a Hugging Face name, or none.")
    ] = "author",
    unlabelled: options.Unlabelled = None,
    valid: Annotated[
        list[str] | None,
        typer.Option(
            metavar="INPUT", help="Labelled documents to use in place of cross-validation."
        ),
    ] = None,
    generator: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="A generator whose phrases the ranker also takes."),
    ] = None,
    vocabulary: Annotated[
        list[Path] | None, typer.Option(help="A thesaurus, whose concepts the model is to rank.")
    ] = None,
    settings: options.Settings = None,
    language: options.Language = None,
    jobs: options.Jobs = 1,
    cluster: options.Cluster = None,
) -> None:
    """Learn from labelled documents, or adapt to unlabelled ones."""
    if not (inputs or unlabelled or vocabulary):
        raise keyspan.OptionError("Give labelled documents as INPUT, or others with --unlabelled.")
    read = reading.reader(context)
    learn = partial(
        keyspan.train,
        counted(read(*inputs or ())),
        method,
        base=base,
        unlabelled=counted(read(*unlabelled or (), keyphrase_field=None)),
        valid=read(*valid or ()),
        language=language,
        options=options.settings(settings),
        jobs=jobs,
        cluster=cluster,
        generator=generator,
        vocabulary=vocabulary or None,
    )
    models.make(learn, output, partial(_report, validated=bool(valid)))


def _report(training: Mapping[str, Any], validated: bool) -> Iterator[str]:
    yield (
        f"Learned from {training['labelled_documents']:,} labelled "
        f"and {training['unlabelled_documents']:,} unlabelled documents"
    )
    if "concepts" in training:
        yield f"Concepts in the vocabulary: {training['concepts']:,}"
        yield f"Subjects known: {training['subjects']:,}; unknown: {training['unknown_subjects']:,}"
        if scores := training["held_out"]:
            measures = f"F1@5 {scores['f1@5']:.1f}, nDCG@5 {scores['ndcg@5']:.1f}"
            yield f"Validated on {scores['documents']:,} documents: {measures}"
    elif "encoder_steps" in training:
        yield f"Fine-tuned the encoder for {training['encoder_steps']:,} steps"
    elif "steps" in training:
        yield from models.losses(training)
    elif "bank_phrases" in training:
        yield f"Phrases in the bank: {training['bank_phrases']:,}"
    elif not training["labelled_documents"]:
        yield "Adapted with no labels. If there are labels, give --keyphrase-field"
    if gold := training.get("gold_phrases"):
        found = training["gold_among_candidates"]
        yield f"Gold phrases among the candidates: {found:,} of {gold:,} ({found / gold:.0%})"
        yield from _checks(
            training, "Validated" if validated or "encoder_steps" in training else "Cross-validated"
        )
    for name, scores in training.get("with_generator", {}).items():
        yield f"Phrases of {name if name == 'both' else f'the {name} alone'}: {_f1(scores)}"


def _f1(scores: Mapping[str, float]) -> str:
    return f"present F1@5 {scores['present_f1@5']:.1f}, F1@M {scores['present_f1@M']:.1f}"


def _checks(training: Mapping[str, Any], checked: str) -> Iterator[str]:
    if scores := training.get("held_out"):
        yield f"{checked} on {scores['documents']:,} documents: {_f1(scores)}"
    elif "classifier" in training:
        yield f"Features chosen: {', '.join(training['features'])}"
        for name, f1 in training["classifiers"].items():
            yield f"{checked} F1 over candidates, {name}: {f1:.1f}"
        yield f"Classifier: {training['classifier']}, with threshold {training['threshold']}"
    elif training.get("scored_on_seen"):
        yield "No score: the model had learned from these documents. Give others with --valid"
    elif "held_out" in training:
        yield "Too few labelled documents for a cross-validated score"
