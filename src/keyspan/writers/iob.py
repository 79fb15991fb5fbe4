"""A token and its IOB2 tag on each line, with a blank line after each title and text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import TextIO

import numpy as np

from keyspan.document import Document, Span, batches
from keyspan.text.analyser import Analyser

Typed = Sequence[tuple[Span, str]]


def write(results: Iterable[tuple[Document, Typed]], stream: TextIO, analyser: Analyser) -> None:
    """Of spans that overlap, the one listed first is written."""
    ahead, behind = tee(results)
    for batch in batches(document for document, _ in ahead):
        tokens = analyser.tokens(batch)
        bounds = np.searchsorted(tokens.field, np.arange(2 * len(batch) + 1)).tolist()
        places = list(zip(tokens.start.tolist(), tokens.end.tolist(), strict=True))
        for index, document in enumerate(batch):
            _, spans = next(behind)
            for number, field in enumerate(("title", "text"), 2 * index):
                own = places[bounds[number] + 1 : bounds[number + 1] - 1]  # less the full stops
                typed = [pair for pair in spans if pair[0].field == field]
                if lines := "".join(_lines(getattr(document, field), own, typed)):
                    stream.write(lines + "\n")


def _lines(text: str, places: list[tuple[int, int]], spans: Typed) -> Iterator[str]:
    tags = ["O"] * len(places)
    for span, kind in spans:
        first, stop = (bisect_left(places, (offset, 0)) for offset in (span.start, span.end))
        if set(tags[first:stop]) == {"O"}:
            name = "_".join(kind.split())
            tags[first:stop] = [f"B-{name}"] + [f"I-{name}"] * (stop - first - 1)
    for (start, end), tag in zip(places, tags, strict=True):
        if token := "".join(text[start:end].split()):
            yield f"{token}\t{tag}\n"
