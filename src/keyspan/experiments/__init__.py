"""Running a recipe: every cell of every table, resumably."""

from collections.abc import Callable, Mapping
from pathlib import Path

from keyspan.errors import require, warn
from keyspan.experiments import report
from keyspan.experiments.data import Corpora
from keyspan.experiments.recipe import Question, System, Table, read_recipe
from keyspan.experiments.runs import Peer, Runner, is_trained
from keyspan.text.noun_phrases import parsing_once


def run_recipe(
    path: Path,
    output: Path,
    *,
    data: Path | None = None,
    peers: Mapping[str, Peer] | None = None,
    jobs: int = 1,
    announce: Callable[[str], None] = lambda step: None,
) -> str:
    """Write the tables into `output`, and return them as Markdown."""
    recipe = read_recipe(path)
    if any(table.plot for table in recipe.tables):
        require("matplotlib", "plots")
    corpora = Corpora(recipe.data, data or recipe.folder)
    runner = Runner(corpora, output / "runs", peers or {}, jobs, announce)
    tables = [_unfilled(table) for table in recipe.tables]
    with parsing_once():
        for number, (table, results) in enumerate(zip(recipe.tables, tables, strict=True), 1):
            for row, filled in zip(table.rows, results["rows"], strict=True):
                for column, (system, question) in row.cells.items():
                    name = f"{table.title}: {row.name}, {column}"
                    filled["cells"][column] = _cell(runner, system, question, name)
                report.write(tables, output)
            if table.plot:
                report.plot(results, number, output)
    return report.write(tables, output)


def _unfilled(table: Table) -> report.Results:
    rows = [
        {"name": row.name, "cells": dict.fromkeys(row.cells), "notes": row.notes}
        for row in table.rows
    ]
    return {"title": table.title, "heading": table.heading, "plot": table.plot, "rows": rows}


def _cell(runner: Runner, system: System, question: Question, name: str) -> report.Cell:
    if system.peer and system.peer not in runner.peers:
        warn(f"The cells of the peer {system.peer!r} stay empty: only a benchmark script has it.")
        return None
    seeds = question.seeds if is_trained(system) else question.seeds[:1]
    runs = [runner.result(system, question.protocol, seed, name) for seed in seeds]
    return report.summarise_cell(question, runs)
