"""A recipe's results as JSON and Markdown."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from keyspan.experiments.recipe import Question
from keyspan.runtime.atomic import replacing

# As results.json holds them. A cell is None until it has been run.
Cell = dict[str, Any] | None
Results = dict[str, Any]


def summarise_cell(question: Question, runs: Sequence[dict[str, Any]]) -> Cell:
    if not runs:
        return None
    if question.report:
        return {"value": (runs[0]["training"] | runs[0]["counts"]).get(question.report)}
    values = [run["scores"][question.measure] for run in runs]
    intervals = zip(*(run["intervals"][question.measure] for run in runs), strict=True)
    return {
        "protocol": question.protocol,
        "measure": question.measure,
        "mean": round(mean(values), 2),
        "deviation": round(stdev(values), 2) if len(values) > 1 else None,
        "interval": [round(mean(ends), 2) for ends in intervals],
        "values": values,
    }


def write(tables: Sequence[Results], folder: Path) -> str:
    """Write results.json and results.md, and return the Markdown."""
    markdown = "\n".join(_markdown(table, number) for number, table in enumerate(tables, 1))
    as_json = json.dumps({"tables": tables}, indent=2, default=str) + "\n"
    for name, text in (("results.json", as_json), ("results.md", markdown)):
        with replacing(folder / name) as stream:
            stream.write(text.encode())
    return markdown


def _markdown(table: Results, number: int) -> str:
    rows = table["rows"]
    notes = list(dict.fromkeys(name for row in rows for name in row["notes"]))
    header = [table["heading"], *rows[0]["cells"], *notes]
    lines = [header, ["---"] * len(header)]
    for row in rows:
        noted = (_text(row["notes"].get(name, "")) for name in notes)
        lines.append([row["name"], *map(_cell_text, row["cells"].values()), *noted])
    grid = "".join(f"| {' | '.join(map(_escaped, line))} |\n" for line in lines)
    picture = f"\n![{_escaped(table['title'])}]({plot_name(number)})\n" if table["plot"] else ""
    return f"## {_escaped(table['title'])}\n\n{grid}{picture}"


def _cell_text(cell: Cell) -> str:
    if cell is None or "value" in cell:
        return _text(cell and cell["value"])
    if cell["deviation"] is not None:
        return f"{cell['mean']:.1f} ± {cell['deviation']:.1f}"
    return "{:.1f} ({:.1f}–{:.1f})".format(cell["mean"], *cell["interval"])


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def _escaped(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|").replace("<", "&lt;")


def plot_name(number: int) -> str:
    return f"table-{number}.png"
