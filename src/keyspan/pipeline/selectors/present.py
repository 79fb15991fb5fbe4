"""From scored candidates to each document's present keyphrases, spelled as it spells them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import takewhile

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.document import Document, Keyphrase, Span
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Count
from keyspan.pipeline.parts import Found
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates

_span = lru_cache(maxsize=4096)(Span)  # short texts have few places, and a look-up is quicker


def select(
    batch: Batch, scores: Floats, selected: Bools, most: Count, ranked: Iterable[Iterator[int]]
) -> Found:
    """Both arrays have the shape (candidates,). `ranked` has each document's, best first."""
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
        self._spelling = tokens.analyser.spelling
        self._other_spans = _other_forms(candidates)
        self._annotated = batch.annotated if batch.has_annotations else None
        self._scores = scores.astype(float).round(4).data
        self._selected = selected.data
        self._rows = np.append(candidates.first, len(candidates.start)).data
        self._initial = (tokens.initial[candidates.head] + candidates.word_sum(tokens.sense)).data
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
            phrase = _usual_spelling(document, spans, self._spelling)
            initial, variant = self._initial[candidate], None
            if candidate in self._other_spans:
                others = self._other_spans[candidate]()
                variant = _usual_spelling(document, others, self._spelling)
                spans = sorted([*spans, *others], key=_reading_order)
            if initial in initials and self._merged(found, initials, initial, phrase, spans):
                continue
            score, selected = self._scores[candidate], bool(self._selected[candidate])
            variants = (variant,) if variant else ()
            found.append(Keyphrase(phrase, score, True, selected, tuple(spans), variants=variants))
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


def _other_forms(candidates: Candidates) -> dict[int, Callable[[], list[Span]]]:
    """For an abbreviation or its long form, how to get the spans of the other."""
    found: dict[int, Callable[[], list[Span]]] = {}
    for one in reversed(candidates.tokens.abbreviations):
        short = candidates.at(*one.short)
        if short >= 0 and (long := int(candidates.other_form[short])) >= 0:
            found[short] = partial(candidates.spans, long)
            found[long] = partial(candidates.spans, short)
        elif candidates.at(*one.long) < 0:  # too long for a candidate
            found[short] = partial(candidates.tokens.mentions, *one.long)
    return found


def spelled(
    document: Document, spans: Sequence[Span], score: float, selected: bool, analyser: Analyser
) -> Keyphrase:
    """The present keyphrase that stands at these spans."""
    phrase = _usual_spelling(document, spans, analyser.spelling)
    return Keyphrase(phrase, round(float(score), 4), True, bool(selected), tuple(spans))


def _usual_spelling(document: Document, spans: Sequence[Span], spell: Callable[[str], str]) -> str:
    """The most frequent spelling; of equals, one that no title or sentence has capitalised."""
    written = [getattr(document, span.field)[span.start : span.end] for span in spans]
    if written.count(written[0]) == len(written):
        return spell(written[0])
    counts: dict[str, float] = {}
    for spelling in map(spell, written):
        counts[spelling] = counts.get(spelling, spelling[:1].islower() / 2) + 1
    return max(counts, key=counts.__getitem__)


def _reading_order(span: Span) -> tuple[bool, int]:
    return span.field != "title", span.start
