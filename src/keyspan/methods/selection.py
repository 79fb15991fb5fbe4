"""From scored candidates to each document's list of keyphrases."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

import numpy as np

from keyspan.document import Document, Keyphrase, Span
from keyspan.methods.base import Limits
from keyspan.text.candidates import NOTE_WORDS, Candidates
from keyspan.text.tokens import Array
from keyspan.text.words import normal_form

_SELECTED_BY_RANK = 5
_span = lru_cache(maxsize=4096)(Span)  # short texts have few places, and a look-up is quicker


def without_fragments(
    candidates: Candidates, scores: Array, exempt: Array | None = None
) -> Iterator[Iterator[int]]:
    """Each document's candidates, best first, less those that are fragments of better ones.

    A fragment cuts into a better phrase wherever it occurs. A note has so few words that any
    overlap makes a fragment, and it has room for a phrase every two words.
    """
    order = candidates.ranking(scores).data
    rows = np.append(candidates.first, len(candidates.start)).data
    start, stop = candidates.start.data, candidates.stop.data
    # A flag for each token: in a note, that a better phrase covers it; elsewhere, that one ties
    # it to the token before.
    taken = bytearray(len(candidates.tokens))

    def unbroken(ranked: Iterable[int], length: float) -> Iterator[int]:
        is_note, room = length <= NOTE_WORDS, max(3, (length + 1) // 2)
        for candidate in ranked:
            row, last = rows[candidate], rows[candidate + 1]
            while row < last:
                if is_note:
                    if room > 0 and 1 not in taken[start[row] : stop[row]]:
                        break
                elif not (taken[start[row]] or taken[stop[row]]):
                    break
                row += 1
            else:
                if exempt is None or not exempt[candidate]:
                    continue
            for row in range(rows[candidate], last):
                first, end = start[row] + (not is_note), stop[row]
                taken[first:end] = b"\1" * (end - first)
            room -= 1
            yield candidate

    bounds = candidates.bounds.tolist()
    for index, length in enumerate(candidates.tokens.lengths.tolist()):
        yield unbroken(order[bounds[index] : bounds[index + 1]], length)


def select(
    candidates: Candidates, scores: Array, selected: Array, limits: Limits, nested: bool = False
) -> list[list[Keyphrase]]:
    """The present keyphrases of each document. With `nested`, a selected fragment stays."""
    ranked = without_fragments(candidates, scores, selected if nested else None)
    speller = _Speller(candidates, scores, selected)
    lists = []
    for document, best in zip(candidates.tokens.documents, ranked, strict=True):
        if limits.present == "auto":
            lists.append(speller.keyphrases(document, takewhile(selected.__getitem__, best)))
        else:
            lists.append(speller.keyphrases(document, best, limits.present))
    return lists


def select_by_rank(
    candidates: Candidates, scores: Array, limits: Limits, keep_fragments: bool = False
) -> list[list[Keyphrase]]:
    """For a method without a threshold: scores as shares of the best, the top five selected."""
    shares = scores / np.maximum(candidates.best_in_document(scores), 1e-9)
    most = _SELECTED_BY_RANK if limits.present == "auto" else limits.present
    exempt = np.full(len(candidates), keep_fragments)
    return [
        [replace(one, selected=rank < _SELECTED_BY_RANK) for rank, one in enumerate(found)]
        for found in select(candidates, shares, exempt, Limits(most), nested=True)
    ]


class _Speller:
    """Gives candidates their spelling and spans. Memory views give single items fastest."""

    def __init__(self, candidates: Candidates, scores: Array, selected: Array) -> None:
        tokens = candidates.tokens
        self._language = tokens.language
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
        closed = normal_form(phrase, self._language)
        for at, better in enumerate(found):
            if initials[at] == initial and normal_form(better.phrase, self._language) == closed:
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
