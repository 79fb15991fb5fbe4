"""CSV with one row a document, safe to open in a spreadsheet."""

import csv
import re
from typing import TextIO

from keyspan.writers import Layout, Results

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|[\t\r]")


def write(results: Results, stream: TextIO, layout: Layout) -> None:
    writer = csv.writer(stream)
    for number, (document, keyphrases) in enumerate(results):
        row = {"id": document.id}
        if layout.include_text:
            row |= {"title": document.title, "text": document.text}
        row["keyphrases"] = "; ".join(keyphrase.phrase for keyphrase in keyphrases)
        if number == 0:
            writer.writerow(map(_as_text, row))
        writer.writerow(map(_as_text, row.values()))


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
