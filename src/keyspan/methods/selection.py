"""From scored candidates to each document's list of keyphrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from keyspan.document import Document, Keyphrase, Span
from keyspan.methods.base import Limits
from keyspan.text.candidates import NOTE_WORDS, Candidates
from keyspan.text.tokens import Array
from keyspan.text.words import normal_form

_SELECTED_BY_RANK = 5


def without_fragments(
    candidates: Candidates, scores: Array, exempt: Array | None = None
) -> Iterator[Iterator[int]]:
    """Each document's candidates, best first, less those that are fragments of better ones.

    A fragment cuts into a better phrase wherever it occurs. A note has so few words that any
    overlap makes a fragment, and it has room for a phrase every two words.
    """
    order = candidates.ranking(scores)
    first, count = candidates.first.tolist(), candidates.count.tolist()
    start, stop = candidates.start.tolist(), candidates.stop.tolist()

    def unbroken(ranked: list[int], length: float) -> Iterator[int]:
        is_note, room = length <= NOTE_WORDS, max(3, (length + 1) // 2)
        covered: set[int] = set()
        joints: set[int] = set()  # tokens that a better phrase ties to the token before
        for candidate in ranked:
            rows = range(first[candidate], first[candidate] + count[candidate])
            if is_note:
                free = any(covered.isdisjoint(range(start[row], stop[row])) for row in rows)
                free = free and room > 0
            else:
                free = any(start[row] not in joints and stop[row] not in joints for row in rows)
            if free or (exempt is not None and exempt[candidate]):
                for row in rows:
                    covered.update(range(start[row], stop[row]))
                    joints.update(range(start[row] + 1, stop[row]))
                room -= 1
                yield candidate

    bounds = candidates.bounds.tolist()
    for index, length in enumerate(candidates.tokens.lengths.tolist()):
        yield unbroken(order[bounds[index] : bounds[index + 1]].tolist(), length)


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
    """Gives candidates their spelling and spans."""

    def __init__(self, candidates: Candidates, scores: Array, selected: Array) -> None:
        tokens = candidates.tokens
        self._candidates, self._scores, self._selected = candidates, scores, selected
        self._in_title = tokens.in_title[candidates.start]
        self._start, self._end = tokens.start[candidates.start], tokens.end[candidates.stop - 1]

    def keyphrases(
        self, document: Document, ranked: Iterator[int], most: int | None = None
    ) -> list[Keyphrase]:
        # Candidates keep "data set" and "dataset" apart; here they become one phrase.
        found: dict[str, Keyphrase] = {}
        while batch := list(islice(ranked, None if most is None else most - len(found))):
            for candidate in batch:
                one = self._keyphrase(document, candidate)
                closed = normal_form(one.phrase, self._candidates.tokens.language)
                if better := found.get(closed):
                    spans = sorted(better.spans + one.spans, key=_reading_order)
                    one = replace(better, spans=tuple(spans))
                found[closed] = one
        return list(found.values())

    def _keyphrase(self, document: Document, candidate: int) -> Keyphrase:
        first = self._candidates.first[candidate]
        rows = slice(first, first + self._candidates.count[candidate])
        spans = tuple(
            Span("title" if in_title else "text", start, end)
            for in_title, start, end in zip(
                self._in_title[rows].tolist(),
                self._start[rows].tolist(),
                self._end[rows].tolist(),
                strict=True,
            )
        )
        return spelled(document, spans, self._scores[candidate], self._selected[candidate])


def spelled(document: Document, spans: Sequence[Span], score: float, selected: bool) -> Keyphrase:
    """The present keyphrase that stands at these spans."""
    spellings = [
        " ".join(getattr(document, span.field)[span.start : span.end].split()) for span in spans
    ]
    return Keyphrase(_usual(spellings), round(float(score), 4), True, bool(selected), tuple(spans))


def _usual(spellings: list[str]) -> str:
    """The most frequent spelling; of equals, one that no title or sentence has capitalised."""
    if len(spellings) == 1:
        return spellings[0]
    counts = Counter(spellings)
    return max(counts, key=lambda spelling: (counts[spelling], spelling[0].islower()))


def _reading_order(span: Span) -> tuple[bool, int]:
    return span.field != "title", span.start
