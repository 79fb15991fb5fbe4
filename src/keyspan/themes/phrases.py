"""A corpus's keyphrases, each under one name, and the documents that have them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from keyspan.arrays import Ints
from keyspan.corpus.table import short_keys
from keyspan.document import Document, Keyphrase
from keyspan.pipeline.counting import stated
from keyspan.pipeline.matrices import matrix, terms_of
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser
from keyspan.text.markup import spelling
from keyspan.text.matching import PhraseIndex
from keyspan.text.same_term import in_plain_case, term_key, term_name, without_abbreviation
from keyspan.text.term_text import TermText

_MOST_PHRASES = 1500
_LEAST_KEY_SHARE = 0.12  # of the documents that mention a phrase; a general word has less
_WORD_BITS = 18
_DENIED = -1e-6  # so that one plain mention outweighs any number of denials


class Phrase(NamedTuple):
    name: str
    variants: tuple[str, ...]


@dataclass(frozen=True)
class Usage:
    """Each matrix has a row for each document."""

    phrases: list[Phrase]
    chosen: csr_array  # 1 where it is a keyphrase
    mentioned: csr_array  # 1 where it is a keyphrase or stands in the text
    words: csr_array  # counts of all content words, by their hashes


@dataclass
class _Term:
    spellings: Counter[str] = field(default_factory=Counter)
    abbreviations: Counter[str] = field(default_factory=Counter)
    documents: set[int] = field(default_factory=set)  # that have it as a keyphrase

    def as_phrase(self, language: str) -> Phrase:
        name = term_name(self.spellings, language)
        distinct = {name.casefold(): name}
        for form, _ in (*self.abbreviations.most_common(), *self.spellings.most_common()):
            distinct.setdefault(form.casefold(), form)
        return Phrase(name, tuple(distinct.values())[1:])


def find_usage(
    documents: Sequence[Document],
    found: Iterable[Sequence[Keyphrase]],
    author_keywords: bool,
    analyser: Analyser,
    workers: Workers,
) -> Usage:
    language, least = analyser.language, 3 if len(documents) > 300 else 2
    terms = _frequent_terms(documents, found, author_keywords, language, least)
    rows = np.array([row for term in terms for row in term.documents], int)
    columns = np.repeat(np.arange(len(terms)), [len(term.documents) for term in terms])
    chosen = matrix(np.ones(len(rows)), rows, columns, (len(documents), len(terms)))

    analyser = Analyser(language, splits_compounds=True)
    forms = {form: column for column, term in enumerate(terms) for form in term.spellings}
    read = partial(
        _read,
        analyser=analyser,
        index=PhraseIndex(list(forms), analyser),
        columns=np.array(list(forms.values()), int),
        width=len(terms),
    )
    mentions, words = (
        vstack(parts, format="csr") for parts in zip(*workers.results(read, documents), strict=True)
    )
    chosen = csr_array(chosen - chosen * (mentions < 0))
    mentioned = ((mentions > 0) + chosen).sign()
    times = chosen.sum(axis=0)
    is_telling = (times >= least) & (times >= _LEAST_KEY_SHARE * mentioned.sum(axis=0))
    best = np.flatnonzero(is_telling)[:_MOST_PHRASES]
    phrases = [terms[column].as_phrase(language) for column in best]
    return Usage(phrases, chosen[:, best], mentioned[:, best], words)


def _frequent_terms(
    documents: Sequence[Document],
    found: Iterable[Sequence[Keyphrase]],
    author_keywords: bool,
    language: str,
    least: int,
) -> list[_Term]:
    """Return the terms that are most often keyphrases, the commonest first."""
    terms: dict[str, _Term] = defaultdict(_Term)
    times_defined: Counter[str] = Counter()
    for row, (document, keyphrases) in enumerate(zip(documents, found, strict=True)):
        pairs = list(_long_and_short_forms(document, keyphrases, author_keywords))
        defined = {term_key(short, language): long for long, short in pairs if short}
        times_defined.update(defined.keys())
        for long, short in pairs:
            phrase = defined.get(term_key(long, language), long)
            phrase = in_plain_case(phrase, document, language)
            term = terms[term_key(phrase, language)]
            term.spellings[phrase] += 1
            term.abbreviations.update([short] if short else [])
            term.documents.add(row)
    # An abbreviation that is mostly defined is no phrase beside its long form.
    frequent = [
        term
        for key, term in terms.items()
        if key and len(term.documents) >= max(least, times_defined[key] + 1)
    ]
    return sorted(frequent, key=lambda term: -len(term.documents))[: 2 * _MOST_PHRASES]


def _long_and_short_forms(
    document: Document, keyphrases: Sequence[Keyphrase], author_keywords: bool
) -> Iterator[tuple[str, str | None]]:
    for keyword in document.keyphrases or () if author_keywords else ():
        yield without_abbreviation(spelling(keyword))
    for keyphrase in keyphrases:
        short, *_, long = sorted((keyphrase.phrase, *keyphrase.variants, keyphrase.phrase), key=len)
        name = keyphrase.label or long.removesuffix("'s").removesuffix("’s")
        yield name, short if keyphrase.variants else None


def _read(
    documents: Sequence[Document], analyser: Analyser, index: PhraseIndex, columns: Ints, width: int
) -> tuple[csr_array, csr_array]:
    """Count the mentions and the words."""
    tokens = analyser.tokens(documents)
    found = index.find(TermText.of(tokens))
    weights = np.where(stated(found, tokens), 1, _DENIED)
    rows, shape = tokens.document[found.start], (len(documents), width)
    document, keys, count = terms_of(tokens, False)
    word_columns = short_keys(keys) >> (32 - _WORD_BITS)
    words = matrix(count, document, word_columns, (len(documents), 1 << _WORD_BITS))
    return matrix(weights, rows, columns[found.number], shape), words
