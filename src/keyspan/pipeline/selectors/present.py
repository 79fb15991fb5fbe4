"""From scored candidates to each document's present keyphrases, spelled as it spells them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, compress, groupby

import numpy as np

from keyspan.arrays import Array, Bools, Floats, Ints, dense_ranks, is_among, stable_order
from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import PhraseColumns, slices
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Count
from keyspan.text.analyser import fields_of
from keyspan.text.candidates import Candidates
from keyspan.text.markup import spelling, spellings_of
from keyspan.text.same_term import closed_form, usual_spelling
from keyspan.text.tokens import Tokens

Best = Callable[[Ints, int], Ints]  # of a ranking, at most so many for each document

_SPARE = 3  # phrases, to take the place of those that are merged


def select(
    batch: Batch, scores: Floats, selected: Bools, most: Count, ranking: Ints, best: Best
) -> PhraseColumns:
    """`scores` and `selected` have the shape (candidates,)."""
    ranking = ranking[selected[ranking]] if most == "auto" else ranking
    limit = len(scores) if most == "auto" else min(most, len(scores))
    document_of = batch.candidates.document
    chosen = best(ranking, limit)
    found = _columns(batch, chosen, scores, selected)
    # Candidates keep "data set" and "dataset" apart; here the better one takes all spans.
    forms, wider = _closed_forms(batch.candidates, chosen, found.phrase), limit
    is_short = np.zeros(len(batch.documents), bool)
    is_short[document_of[chosen[np.bincount(forms)[forms] > 1]]] = True
    while is_short.any():
        wider += wider // 4 + _SPARE
        chosen = best(ranking[is_short[document_of[ranking]]], wider)
        more = _columns(batch, chosen, scores, selected)
        forms = _closed_forms(batch.candidates, chosen, more.phrase)
        rows = zip(document_of[chosen].tolist(), forms.tolist(), chain(*more), strict=True)
        for document, group in groupby(rows, lambda row: row[0]):
            own = [row[1:] for row in group]
            found.amend(document, merged := _merged(own, limit))
            is_short[document] = len(merged) < limit and len(own) == wider
    return found


def _columns(batch: Batch, chosen: Ints, scores: Floats, selected: Bools) -> PhraseColumns:
    candidates, tokens = batch.candidates, batch.tokens
    fields = np.array(fields_of(batch.documents), object)
    rows, count = candidates.occurrences(chosen), candidates.count[chosen]
    start, stop = candidates.start[rows], candidates.stop[rows]
    written, ends = _written(tokens, fields, start, stop), np.cumsum(count)
    phrases, is_same_term = _phrases(written, ends, count, tokens.language)
    if not is_same_term.all():
        start, stop = start[is_same_term], stop[is_same_term]
        ends = np.cumsum(is_same_term, dtype=np.int64)[ends - 1]
        count = np.diff(ends, prepend=0)
    variant = {}
    if others := _other_forms(candidates, chosen):
        row, other_start, other_stop = np.array(others).T
        written = _written(tokens, fields, other_start, other_stop)
        for phrase_row, own in groupby(
            zip(row.tolist(), written, strict=True), lambda pair: pair[0]
        ):
            variant[phrase_row] = usual_spelling(Counter(text for _, text in own), tokens.language)
        row = np.append(np.repeat(np.arange(len(chosen)), count), row)
        start, stop = np.append(start, other_start), np.append(stop, other_stop)
        order = stable_order(row * len(tokens) + start)
        start, stop, ends = start[order], stop[order], np.cumsum(np.bincount(row))
    documents = np.arange(len(batch.documents) + 1)
    found = PhraseColumns(
        slices(np.searchsorted(candidates.document[chosen], documents)),
        *(phrases, scores[chosen].astype(float).round(4), selected[chosen], variant),
        *(np.append(0, ends), ~tokens.in_title[start], tokens.start[start], tokens.end[stop - 1]),
    )
    if batch.has_annotations:
        found.amended.update(enumerate(map(batch.annotated, chain(*found), chosen.tolist())))
    return found


def _written(tokens: Tokens, fields: Array, start: Ints, stop: Ints) -> list[str]:
    columns = fields[tokens.field[start]], tokens.start[start], tokens.end[stop - 1]
    places = zip(*(column.tolist() for column in columns), strict=True)
    return spellings_of([text[first:last] for text, first, last in places])


def _other_forms(candidates: Candidates, chosen: Ints) -> list[tuple[int, int, int]]:
    """The row of each chosen abbreviation or long form, with each start and stop of the other."""
    tokens, other = candidates.tokens, candidates.other_form[chosen]
    rows = np.flatnonzero(other >= 0)
    own = candidates.occurrences(other[rows])
    columns = (
        rows.repeat(candidates.count[other[rows]]),
        candidates.start[own],
        candidates.stop[own],
    )
    found = list(zip(*(column.tolist() for column in columns), strict=True))
    no_candidates = {
        candidates.at(*abbreviation.short): abbreviation.long
        for abbreviation in reversed(tokens.abbreviations)
        if candidates.at(*abbreviation.long) < 0
    }
    for row in np.flatnonzero(is_among(chosen, np.array(list(no_candidates))) & (other < 0)):
        start, stop = no_candidates[chosen[row]]
        found += [
            (row, mention, mention + stop - start) for mention in tokens.mentions(start, stop)
        ]
    return found


def _closed_forms(candidates: Candidates, chosen: Ints, phrases: Sequence[str]) -> Ints:
    """A number for each, which it shares with those that differ only in a space or a hyphen."""
    tokens, head = candidates.tokens, candidates.head[chosen]
    senses = np.cumsum(tokens.sense > 0)
    senses = senses[candidates.tail[chosen]] - senses[head - 1]
    numbers = dense_ranks(candidates.document[chosen] << 32 | senses << 21 | tokens.initial[head])
    is_doubtful = np.bincount(numbers)[numbers] > 1
    closed = [
        closed_form(phrase, tokens.language) for phrase in compress(phrases, is_doubtful.tolist())
    ]
    known = dict(zip(closed, range(len(closed)), strict=True))
    numbers *= len(closed) + 1
    numbers[is_doubtful] += np.fromiter(map(known.__getitem__, closed), int, len(closed))
    return dense_ranks(numbers)


def _merged(ranked: Sequence[tuple[int, Keyphrase]], most: int) -> list[Keyphrase]:
    found: dict[int, Keyphrase] = {}
    for form, keyphrase in ranked:
        if form in found:
            spans = sorted([*found[form].spans, *keyphrase.spans], key=_reading_order)
            keyphrase = replace(found[form], spans=tuple(spans))
        found[form] = keyphrase
        if len(found) == most:
            break
    return list(found.values())


def spelled(
    document: Document, spans: Sequence[Span], score: float, selected: bool, language: str
) -> Keyphrase:
    """Return the present keyphrase that stands at these spans, or at most of them."""
    written = [spelling(getattr(document, span.field)[span.start : span.end]) for span in spans]
    phrase, is_same_term = _usual_term(written, language)
    own_spans = tuple(compress(spans, is_same_term))
    return Keyphrase(phrase, round(float(score), 4), True, bool(selected), own_spans)


def _phrases(written: list[str], ends: Ints, count: Ints, language: str) -> tuple[list[str], Bools]:
    """Return each candidate's spelling, and which of the occurrences are of that term."""
    phrases = [written[end - 1] for end in ends.tolist()]
    is_same_term = np.ones(len(written), bool)
    repeated = np.flatnonzero(count > 1)
    for row, end, times in zip(
        *(column.tolist() for column in (repeated, ends[repeated], count[repeated])), strict=True
    ):
        spellings = written[end - times : end]
        if spellings.count(phrases[row]) < times:
            phrases[row], is_same_term[end - times : end] = _usual_term(spellings, language)
    return phrases, is_same_term


def _usual_term(written: list[str], language: str) -> tuple[str, list[bool]]:
    """A candidate has all words of one stem, so "radiator" must shed the spans of "radiation"."""
    counts = dict.fromkeys(written, 0)
    for text in written:  # quicker than a Counter, for so few
        counts[text] += 1
    phrase = usual_spelling(counts, language)
    plain = {text.lower() for text in counts}
    if len(plain) == 1 or (" " in phrase and len({text.removesuffix("s") for text in plain}) == 1):
        return phrase, [True] * len(written)  # as is usual, only case or a plural differs
    forms = {text: closed_form(text, language) for text in counts}
    return phrase, [forms[text] == forms[phrase] for text in written]


def _reading_order(span: Span) -> tuple[bool, int]:
    return span.field != "title", span.start
