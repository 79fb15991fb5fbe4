"""A table for people to read."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from keyspan.document import Document, Keyphrase
from keyspan.writers import Layout, staging

_ROWS_AT_ONCE = 100
_EXCERPT = 100
_WIDEST_ID = 20
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

as_line = staging.as_line


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    console = Console(file=stream, highlight=False)
    results = iter(staging.results_of(lines))
    first, id_width = True, len("id")
    while rows := list(islice(results, _ROWS_AT_ONCE)):
        id_width = min(max(id_width, *(len(document.id) for document, _ in rows)), _WIDEST_ID)
        table = Table(
            Column("id", width=id_width, overflow="fold"),
            Column("document", ratio=5, overflow="fold"),
            Column("keyphrases (* selected)", ratio=7, overflow="fold"),
            box=None,
            expand=True,
            padding=(0, 2, 0, 0),
            show_header=first,
        )
        for document, keyphrases in rows:
            opening = _opening(document, layout)
            table.add_row(Text(printable(document.id)), opening, _phrases(keyphrases, layout))
        console.print(table)
        first = False


def printable(text: str) -> str:
    """Text on one line, without the characters that a terminal would obey."""
    return " ".join(_CONTROLS.sub(" ", text).split())


def _opening(document: Document, layout: Layout) -> Text:
    if layout.include_text:
        return Text(printable(f"{document.title} {document.text}"))
    opening = Text(printable((document.title or document.text)[: 10 * _EXCERPT]))
    opening.truncate(_EXCERPT, overflow="ellipsis")
    return opening


def _phrases(keyphrases: list[Keyphrase], layout: Layout) -> Text:
    return Text("\n" if layout.explain else "; ").join(
        Text.assemble(
            (printable(keyphrase.label or keyphrase.phrase), "bold" if keyphrase.selected else ""),
            (f" [{printable(keyphrase.type)}]" if keyphrase.type else "", "dim"),
            (
                "*" * keyphrase.selected
                + " (absent)" * (not keyphrase.present)
                + " (negated)" * keyphrase.negated,
                "dim",
            ),
            (
                "".join(f"\n  {reason.effect:+.2f} {reason.feature}" for reason in keyphrase.why),
                "dim",
            ),
        )
        for keyphrase in keyphrases
    )
