"""Running a recipe: every cell of every table, resumably."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from keyspan.errors import require, warn
from keyspan.experiments import plots, report
from keyspan.experiments.data import Corpora
from keyspan.experiments.recipe import Question, System, Table, read_recipe
from keyspan.experiments.runs import Peer, Runner, is_trained
from keyspan.papers.toolkit.noun_phrases import parsing_once


def run_recipe(
    path: Path,
    output: Path,
    *,
    data: Path | None = None,
    peers: Mapping[str, Peer] | None = None,
    jobs: int = 1,
    only: Sequence[str] = (),
    announce: Callable[[str], None] = lambda step: None,
) -> str:
    """Write the tables into `output`, and return them as Markdown.

    With `only`, a cell is run if its "table: row, column" holds one of those texts.
    """
    recipe = read_recipe(path)
    if any(table.plot or table.curves for table in recipe.tables):
        require("matplotlib", "plots")
    corpora = Corpora(recipe.data, data or recipe.folder)
    runner = Runner(corpora, output / "runs", peers or {}, jobs, announce, only)
    tables = [_unfilled(table) for table in recipe.tables]
    with parsing_once():
        for number, (table, results) in enumerate(zip(recipe.tables, tables, strict=True), 1):
            for row, filled in zip(table.rows, results["rows"], strict=True):
                for column, (system, question) in row.cells.items():
                    name = f"{table.title}: {row.name}, {column}"
                    runs = _runs(runner, system, question, name)
                    filled["cells"][column] = report.summarise_cell(question, runs)
                    if table.curves and runs and "losses" not in filled:
                        filled["losses"] = runs[0]["training"].get("validation_losses")
                report.write(tables, output)
            if table.plot:
                plots.draw_scores(results, output / report.plot_name(number))
            elif table.curves:
                plots.draw_losses(results, output / report.plot_name(number))
    return report.write(tables, output)


def _unfilled(table: Table) -> report.Results:
    rows = [
        {"name": row.name, "cells": dict.fromkeys(row.cells), "notes": row.notes}
        for row in table.rows
    ]
    plot = table.plot or ("validation loss" if table.curves else "")
    return {"title": table.title, "heading": table.heading, "plot": plot, "rows": rows}


def _runs(runner: Runner, system: System, question: Question, name: str) -> list[report.Results]:
    """A result for each seed, or none if any is missing."""
    if system.peer and system.peer not in runner.peers:
        warn(f"The cells of the peer {system.peer!r} stay empty: only a benchmark script has it.")
        return []
    seeds = question.seeds if is_trained(system) else question.seeds[:1]
    runs = [runner.result(system, question.protocol, seed, name) for seed in seeds]
    return [run for run in runs if run] if all(runs) else []
