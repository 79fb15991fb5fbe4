"""A corpus's terms as JSON Lines, CSV or a table."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from keyspan.document import Term
from keyspan.errors import OptionError
from keyspan.writers import Layout, choose_format, destination, json_lines, spreadsheet

_COLUMNS = ["term", "score", "documents", "variants", "guessed"]


def choose_term_format(asked: str | None, output: Path | None) -> str:
    if (name := choose_format(asked, output)) in ("html", "parquet"):
        kind = "a page" if name == "html" else "Parquet"
        raise OptionError(f"Terms cannot be written as {kind}. End {output} in .csv or .jsonl.")
    return name


def write(terms: Sequence[Term], format_name: str, output: Path | None) -> None:
    with destination(output) as stream:
        if format_name == "jsonl":
            stream.writelines(json_lines.line(asdict(term)) for term in terms)
        elif format_name == "csv":
            rows = (spreadsheet.cells(asdict(term)) for term in terms)
            spreadsheet.write_rows(rows, _COLUMNS, stream, Layout(to_file=output is not None))
        else:
            _write_table(terms, stream)


def _write_table(terms: Sequence[Term], stream: TextIO) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from keyspan.writers.terminal import printable

    numbers = (Column(name, justify="right") for name in _COLUMNS[1:3])
    table = Table("term", *numbers, "variants", box=None)
    for term in terms:
        variants = printable(
            "; ".join(form + "?" * (form in term.guessed) for form in term.variants)
        )
        cells = (printable(term.term), f"{term.score:.1f}", f"{term.documents:,}", variants)
        table.add_row(*map(Text, cells))
    Console(file=stream, highlight=False).print(table)
