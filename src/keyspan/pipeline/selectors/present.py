"""From scored candidates to each document's present keyphrases, spelled as it spells them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, chain, islice, takewhile

import numpy as np

from keyspan.arrays import Bools, Floats, dense_ranks, is_among
from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import PhraseColumns
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Count
from keyspan.text.analyser import Analyser, fields_of
from keyspan.text.candidates import Candidates
from keyspan.text.words import fold

_FIELDS = np.array(["title", "text"], object)


def select(
    batch: Batch, scores: Floats, selected: Bools, most: Count, ranked: Iterable[Iterator[int]]
) -> PhraseColumns:
    """Both arrays have the shape (candidates,). `ranked` has each document's, best first."""
    rankings = [takewhile(selected.__getitem__, one) if most == "auto" else one for one in ranked]
    limit = None if most == "auto" else min(most, len(scores))
    best = [list(islice(one, limit)) for one in rankings]
    speller = _Speller(batch, scores, selected)
    found = speller.columns(best)
    for document in speller.with_respaced(best, found.phrase):
        first = enumerate(best[document], found.rows[document].start)
        pairs = chain(
            ((one, found.keyphrase(row)) for row, one in first),
            ((one, speller.columns([[one]]).keyphrase(0)) for one in rankings[document]),
        )
        found.amend(document, speller.merged(pairs, limit))
    return found


class _Speller:
    """Gives candidates their spelling and spans, a column at a time."""

    def __init__(self, batch: Batch, scores: Floats, selected: Bools) -> None:
        self._batch, self._scores, self._selected = batch, scores, selected
        candidates, tokens = batch.candidates, batch.tokens
        self._fields = np.array(fields_of(batch.documents), object)
        self._other_spans = _other_forms(candidates)
        self._initial = tokens.initial[candidates.head] + candidates.word_sum(tokens.sense)

    def columns(self, best: Sequence[list[int]]) -> PhraseColumns:
        """From each document's candidates."""
        chosen = np.fromiter(chain.from_iterable(best), int)
        batch, spell = self._batch, self._batch.tokens.analyser.spelling
        candidates, tokens = batch.candidates, batch.tokens
        count = candidates.count[chosen]
        stops = np.cumsum(count)
        rows = np.repeat(candidates.first[chosen] + count - stops, count) + np.arange(count.sum())
        field = tokens.field[candidates.start[rows]]
        start = tokens.start[candidates.start[rows]].tolist()
        end = tokens.end[candidates.stop[rows] - 1].tolist()
        texts = zip(self._fields[field].tolist(), start, end, strict=True)
        written = [text[first:last] for text, first, last in texts]
        spans = _slices(count.tolist())
        found = PhraseColumns(
            _slices(map(len, best)),
            [
                spell(written[one.start]) if times == 1 else _commonest(written[one], spell)
                for one, times in zip(spans, count.tolist(), strict=True)
            ],
            self._scores[chosen].astype(float).round(4).tolist(),
            self._selected[chosen].tolist(),
            spans,
            *(_FIELDS[field & 1].tolist(), start, end),
        )
        for row in np.flatnonzero(is_among(chosen, np.array(list(self._other_spans)))).tolist():
            others = self._other_spans[chosen[row]]()
            document = batch.documents[candidates.document[chosen[row]]]
            variants = (_usual_spelling(document, others, spell),)
            found.amended[row] = replace(
                _with_spans(found.keyphrase(row), others), variants=variants
            )
        for row, candidate in enumerate(chosen.tolist()) if batch.has_annotations else ():
            found.amended[row] = batch.annotated(found.keyphrase(row), candidate)
        return found

    def with_respaced(self, best: Sequence[list[int]], phrases: Sequence[str]) -> set[int]:
        """The documents in which two of the best differ only in a space or a hyphen."""
        chosen = np.fromiter(chain.from_iterable(best), int)
        document = self._batch.candidates.document[chosen]
        alike = dense_ranks(dense_ranks(self._initial[chosen]) + len(chosen) * document)
        doubtful = np.flatnonzero(np.bincount(alike)[alike] > 1)
        # Two spellings of a phrase share their second letter too, which is cheaper than a stem.
        letters = np.fromiter((_second_letter(phrases[at][:4]) for at in doubtful.tolist()), int)
        alike = dense_ranks(alike[doubtful] << 21 | letters)
        kept, groups = np.bincount(alike)[alike] > 1, defaultdict(list)
        for at, group in zip(doubtful[kept].tolist(), alike[kept].tolist(), strict=True):
            groups[group].append(at)
        closed_form = self._batch.tokens.analyser.closed_form
        return {
            int(document[own[0]])
            for own in groups.values()
            if len({closed_form(phrases[at]) for at in own}) < len(own)
        }

    def merged(self, ranked: Iterable[tuple[int, Keyphrase]], most: int | None) -> list[Keyphrase]:
        """Candidates keep "data set" and "dataset" apart; here the better one takes all spans."""
        found: dict[tuple[int, str], Keyphrase] = {}
        for candidate, one in ranked:
            form = self._initial[candidate], self._batch.tokens.analyser.closed_form(one.phrase)
            found[form] = _with_spans(found[form], one.spans) if form in found else one
            if len(found) == most:
                break
        return list(found.values())


@lru_cache(maxsize=10_000)
def _second_letter(start: str) -> int:
    return ord("".join(filter(str.isalnum, fold(start)))[1:2] or " ")


def _slices(sizes: Iterable[int]) -> list[slice]:
    bounds = list(accumulate(sizes, initial=0))
    return list(map(slice, bounds, bounds[1:]))


def _with_spans(keyphrase: Keyphrase, more: Sequence[Span]) -> Keyphrase:
    return replace(keyphrase, spans=tuple(sorted([*keyphrase.spans, *more], key=_reading_order)))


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
    return _commonest([getattr(document, one.field)[one.start : one.end] for one in spans], spell)


def _commonest(written: list[str], spell: Callable[[str], str]) -> str:
    """The most frequent spelling; of equals, one that no title or sentence has capitalised."""
    if written.count(written[0]) == len(written):
        return spell(written[0])
    counts: dict[str, float] = {}
    for spelling in map(spell, written):
        counts[spelling] = counts.get(spelling, spelling[:1].islower() / 2) + 1
    return max(counts, key=counts.__getitem__)


def _reading_order(span: Span) -> tuple[bool, int]:
    return span.field != "title", span.start
