"""A table's results as a figure."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from keyspan.experiments.report import Results
from keyspan.runtime.atomic import replacing


def draw_scores(table: Results, path: Path) -> None:
    """A line for each column, over the numbers that name the rows."""
    with _axes(table, table["heading"], path) as axes:
        for column in table["rows"][0]["cells"]:
            cells = [(int(row["name"]), row["cells"][column] or {}) for row in table["rows"]]
            points = [
                (x, cell["mean"], cell["deviation"] or 0) for x, cell in cells if "mean" in cell
            ]
            if points:
                lines = zip(*points, strict=True)
                axes.errorbar(*lines, marker="o", capsize=3, label=_literal(column))


def draw_losses(table: Results, path: Path) -> None:
    """A line for each row, from its first seed."""
    with _axes(table, "training step", path) as axes:
        for row in table["rows"]:
            if losses := row.get("losses"):
                axes.plot(*zip(*losses, strict=True), marker="o", label=_literal(row["name"]))


@contextmanager
def _axes(table: Results, across: str, path: Path) -> Iterator[Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    yield axes
    axes.set_title(_literal(table["title"]))
    axes.set_xlabel(_literal(across))
    axes.set_ylabel(_literal(table["plot"]))
    axes.grid(alpha=0.3)
    if axes.lines:
        axes.legend()
    with replacing(path) as stream:
        figure.savefig(stream, format="png", dpi=110)


def _literal(text: str) -> str:
    return text.replace("$", r"\$").replace("`", "")
