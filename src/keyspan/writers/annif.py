"""Annif's corpus of short texts: a document, a tab, and the URIs of its subjects."""

from collections.abc import Iterable
from typing import TextIO

from keyspan.document import Document, Keyphrase
from keyspan.errors import OptionError, option
from keyspan.writers import Layout


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    stream.writelines(lines)


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    text = " ".join(f"{document.title} {document.text}".split())
    return f"{text}\t{' '.join(f'<{keyphrase.uri}>' for keyphrase in stated(keyphrases))}\n"


def stated(keyphrases: list[Keyphrase]) -> list[Keyphrase]:
    if not all(keyphrase.uri for keyphrase in keyphrases):
        raise OptionError(
            f"Annif's formats need URIs. Give a thesaurus with {option('vocabulary')}, or a model "
            "of one."
        )
    return [keyphrase for keyphrase in keyphrases if not keyphrase.negated]
