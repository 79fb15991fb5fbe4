"""The corpora and the peer that the benchmarks share."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import keyspan
from keyspan import Document

DATA = Path(os.environ.get("KEYSPAN_DATA", "../shared/data"))


@cache
def corpus(name: str) -> list[Document]:
    return list(keyspan.read(DATA / f"{name}.jsonl.gz"))


def whole_text(document: Document) -> str:
    return f"{document.title}\n{document.text}" if document.title else document.text


def run_yake(documents: Iterable[Document], top: int) -> Iterator[tuple[Document, list[str]]]:
    """YAKE with its default settings, on the title and the text."""
    import yake

    extractor = yake.KeywordExtractor(lan="en", top=top)
    for document in documents:
        yield document, [phrase for phrase, _ in extractor.extract_keywords(whole_text(document))]
