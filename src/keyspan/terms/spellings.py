"""The ways in which a corpus spells each term, and which of them names it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from keyspan.arrays import Keys, distinct, is_among
from keyspan.corpus.table import Table
from keyspan.document import Document
from keyspan.pipeline.counting import stated
from keyspan.terms.grouping import Grouping
from keyspan.text.candidates import pair_with_document
from keyspan.text.folding import BASE, fold
from keyspan.text.lang import get_language
from keyspan.text.markup import spelling
from keyspan.text.mentions import Mentions
from keyspan.text.ngrams import LONGEST, ngram_candidates
from keyspan.text.same_term import is_acronym, term_name
from keyspan.text.term_text import TermText, term_polynomial, words_of
from keyspan.text.tokens import Tokens


class Sighting(NamedTuple):
    """One spelling in one batch, with a place where it stands."""

    identity: int
    own_key: int
    proposed_key: int
    is_abbreviation: bool
    mentions: int
    document: int
    in_title: bool
    start: int
    end: int


Sightings = tuple[list[Sighting], Table]  # with the numbers of documents for each own key


@dataclass
class Spelling:
    text: str
    own_key: int
    is_abbreviation: bool
    count: int = 0


class Naming(NamedTuple):
    name: str
    own_key: int
    variants: tuple[str, ...]
    guessed: tuple[str, ...]


def find_spellings(documents: Sequence[Document], grouping: Grouping, keys: Keys) -> Sightings:
    """Return the distinct spellings, in one batch, of the terms with these keys."""
    candidates = ngram_candidates(grouping.analyser.tokens(documents))
    tokens, text = candidates.tokens, TermText.of(candidates.tokens)
    term_keys = grouping.of_occurrences(candidates, text)
    wanted = np.flatnonzero(is_among(term_keys.proposed, keys))
    own, proposed = term_keys.own[wanted], term_keys.proposed[wanted]
    is_abbreviation = term_keys.is_abbreviation[wanted]
    start, stop = candidates.start[wanted], candidates.stop[wanted]
    documents_having = _documents(tokens, text, keys, Mentions(own, start, stop))
    identity = own.copy()
    for longer, token in words_of(start, stop):
        identity[longer] = identity[longer] * np.uint64(BASE) + tokens.form[token]
    identity, example, mentions = np.unique(identity, return_index=True, return_counts=True)
    first, last = start[example], stop[example] - 1
    columns = (
        *(identity, own[example], proposed[example], is_abbreviation[example], mentions),
        *(tokens.document[first], tokens.in_title[first], tokens.start[first], tokens.end[last]),
    )
    return list(map(Sighting, *(column.tolist() for column in columns))), documents_having


def _documents(tokens: Tokens, text: TermText, keys: Keys, candidates: Mentions) -> Table:
    """Count the documents that have each term as a candidate, and those in which it counts.

    A term also counts where it is no candidate, as "sheared" is not in "sheared off".
    """
    start, stop, key = text.runs_with(keys, LONGEST)
    marks, last = np.cumsum(text.key == 0), stop - 1
    is_other = (
        (marks[last] != marks[start - 1])
        | (text.is_stop_word[start] | text.is_stop_word[last])  # "a typical" is not "atypical"
        | (text.in_idiom[start] | text.in_idiom[stop])
        | (text.is_acronym[start] & (start == last))
        | (text.defined_size[start] == stop - start)  # which counts for its long form
    )
    others = Mentions(key, start, stop).where(~is_other)
    every = Mentions(*map(np.append, candidates, others))
    counted = [candidates, every.where(stated(every, tokens))]
    own = [
        key[distinct(pair_with_document(tokens.document[start], key.astype(np.uint64)))[0]]
        for key, start, _ in counted
    ]
    is_candidate = np.repeat([True, False], list(map(len, own)))
    return Table.count(np.concatenate(own), [is_candidate, ~is_candidate])


def count_spellings(
    batches: Iterable[tuple[Sequence[Document], Sightings]], language: str
) -> tuple[dict[int, list[Spelling]], dict[int, list[int]]]:
    """Return the spellings for each proposed key, and the documents for each own key."""
    seen: dict[int, Spelling] = {}
    by_term: dict[int, list[Spelling]] = defaultdict(list)
    having = Table.count(np.zeros(0, np.uint64), [np.zeros(0)] * 2)
    for documents, (sightings, counts) in batches:
        having = Table.merge([having, counts])
        for sighting in sightings:
            if sighting.identity not in seen:
                text = _text_of(sighting, documents[sighting.document], language)
                new = seen[sighting.identity] = Spelling(
                    text, sighting.own_key, sighting.is_abbreviation
                )
                by_term[sighting.proposed_key].append(new)
            seen[sighting.identity].count += sighting.mentions
    return by_term, dict(zip(having.keys.tolist(), having.counts.tolist(), strict=True))


def named(key: int, spellings: Sequence[Spelling], language: str) -> Naming:
    """Name a term by a spelling that is written out, if the corpus has one."""
    ordered = sorted(spellings, key=lambda form: (-form.count, form.text))
    best = min(ordered, key=lambda form: (form.own_key != key, form.is_abbreviation))
    sure = [form for form in ordered if form.own_key == best.own_key]
    counts: Counter[str] = Counter()
    for form in sure:
        if form.is_abbreviation == best.is_abbreviation:
            counts[form.text] += form.count
    name = term_name(counts, language)
    variants = tuple(text for text in dict.fromkeys(form.text for form in ordered) if text != name)
    # An abbreviation that some document leaves undefined may mean something else there.
    unsure = {form.text for form in ordered if form.own_key != best.own_key}
    sure_texts = {form.text for form in sure if not (form.is_abbreviation and form.text in unsure)}
    stop_words = get_language(language).stop_words
    guessed = tuple(
        text
        for text in variants
        if text not in sure_texts
        # "in patients" has the letters of "in-patients", but seldom their meaning.
        or (text.partition(" ")[0] in stop_words and " " in text and " " not in name)
    )
    return Naming(name, best.own_key, variants, guessed)


def _text_of(sighting: Sighting, document: Document, language: str) -> str:
    """Return a spelling in lower case, unless it is an acronym that spells a word."""
    field = document.title if sighting.in_title else document.text
    text = spelling(field[sighting.start : sighting.end])
    if is_acronym(text, language) and sighting.own_key != term_polynomial(text, language)[0]:
        return text
    if text.isascii():
        return text.lower()
    # Folding would turn "ß" into "ss", and "½" into three characters.
    return "".join(
        letter if letter in "ßς½¼¾" else fold(letter) for letter in normalize("NFC", text)
    )
