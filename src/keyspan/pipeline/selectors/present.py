"""From scored candidates to each document's present keyphrases, spelled as it spells them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.document import Document, Keyphrase, Span
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Count
from keyspan.pipeline.parts import Found
from keyspan.pipeline.selectors.fragments import without_fragments

_span = lru_cache(maxsize=4096)(Span)  # short texts have few places, and a look-up is quicker


def select(batch: Batch, scores: Floats, selected: Bools, most: Count, nested: bool) -> Found:
    """Both arrays have the shape (candidates,). With `nested`, a selected fragment stays."""
    ranked = without_fragments(batch.candidates, scores, selected if nested else None)
    speller = _Speller(batch, scores, selected)
    lists = []
    for document, best in zip(batch.documents, ranked, strict=True):
        if most == "auto":
            lists.append(speller.keyphrases(document, takewhile(selected.__getitem__, best)))
        else:
            lists.append(speller.keyphrases(document, best, most))
    return lists


class _Speller:
    """Gives candidates their spelling and spans. Memory views give single items fastest."""

    def __init__(self, batch: Batch, scores: Floats, selected: Bools) -> None:
        candidates, tokens = batch.candidates, batch.tokens
        self._closed_form = tokens.analyser.closed_form
        self._annotated = batch.annotated if batch.has_annotations else None
        self._scores = scores.astype(float).round(4).data
        self._selected = selected.data
        self._rows = np.append(candidates.first, len(candidates.start)).data
        self._initial = tokens.initial[candidates.head].data
        self._in_title = tokens.in_title[candidates.start].data
        self._start = tokens.start[candidates.start].data
        self._end = tokens.end[candidates.stop - 1].data

    def keyphrases(
        self, document: Document, ranked: Iterator[int], most: int | None = None
    ) -> list[Keyphrase]:
        found: list[Keyphrase] = []
        initials: list[int] = []
        in_title, start, end, rows = self._in_title, self._start, self._end, self._rows
        for candidate in ranked if most != 0 else ():
            spans = []
            for row in range(rows[candidate], rows[candidate + 1]):
                spans.append(_span("title" if in_title[row] else "text", start[row], end[row]))
            phrase, initial = _usual_spelling(document, spans), self._initial[candidate]
            if initial in initials and self._merged(found, initials, initial, phrase, spans):
                continue
            score, selected = self._scores[candidate], bool(self._selected[candidate])
            found.append(Keyphrase(phrase, score, True, selected, tuple(spans)))
            if self._annotated:
                found[-1] = self._annotated(found[-1], candidate)
            initials.append(initial)
            if len(found) == most:
                break
        return found

    def _merged(
        self,
        found: list[Keyphrase],
        initials: list[int],
        initial: int,
        phrase: str,
        spans: list[Span],
    ) -> bool:
        """Candidates keep "data set" and "dataset" apart; here the better one takes all spans."""
        closed = self._closed_form(phrase)
        for at, better in enumerate(found):
            if initials[at] == initial and self._closed_form(better.phrase) == closed:
                spans = sorted([*better.spans, *spans], key=_reading_order)
                found[at] = replace(better, spans=tuple(spans))
                return True
        return False


def spelled(document: Document, spans: Sequence[Span], score: float, selected: bool) -> Keyphrase:
    """The present keyphrase that stands at these spans."""
    phrase = _usual_spelling(document, spans)
    return Keyphrase(phrase, round(float(score), 4), True, bool(selected), tuple(spans))


def _usual_spelling(document: Document, spans: Sequence[Span]) -> str:
    """The most frequent spelling; of equals, one that no title or sentence has capitalised."""
    counts: dict[str, float] = {}
    for span in spans:
        spelling = " ".join(getattr(document, span.field)[span.start : span.end].split())
        if len(spans) == 1:
            return spelling
        counts[spelling] = counts.get(spelling, spelling[0].islower() / 2) + 1
    return max(counts, key=counts.__getitem__)


def _reading_order(span: Span) -> tuple[bool, int]:
    return span.field != "title", span.start
