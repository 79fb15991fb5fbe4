"""A corpus's keyphrases, each under one spelling, and the documents that have them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array, vstack

from keyspan.corpus.table import short_keys
from keyspan.document import Document, Keyphrase
from keyspan.parallel import Workers
from keyspan.pipeline.subjects.matrices import matrix, terms_of
from keyspan.text.analyser import Analyser
from keyspan.text.matching import PhraseIndex, Text
from keyspan.text.negation import denials
from keyspan.themes.spellings import POSSESSIVE, Phrase, Spellings

_MOST_PHRASES = 1500
_LEAST_KEY_SHARE = 0.12  # of the documents that mention a phrase; a general word has less
_FEW_USES = 3  # of an abbreviation; with more, one definition may be a chance of initials
_WORD_BITS = 18


@dataclass(frozen=True)
class Usage:
    """Each matrix has a row for each document."""

    phrases: list[Phrase]
    chosen: csr_array  # 1 where it is a keyphrase
    mentioned: csr_array  # 1 where it is a keyphrase or stands in the text
    words: csr_array  # counts of all content words, by their hashes


def find_usage(
    documents: Sequence[Document],
    found: Iterable[Sequence[Keyphrase]],
    author_keywords: bool,
    analyser: Analyser,
    workers: Workers,
) -> Usage:
    corpus = Spellings.of(documents, analyser, workers)
    same = cache(corpus.identity)
    spellings: dict[str, int] = {}
    long_forms: dict[str, Counter[str]] = defaultdict(Counter)
    rows, numbers = [], []
    for row, (document, keyphrases) in enumerate(zip(documents, found, strict=True)):
        given = list(map(analyser.spelling, document.keyphrases or ())) if author_keywords else []
        for one in keyphrases:
            short, *_, long = sorted((one.phrase, *one.variants, one.phrase), key=len)
            given.append(one.label or long)
            if one.variants:
                long_forms[short][long] += 1
        rows += [row] * len(given)
        numbers += [spellings.setdefault(POSSESSIVE.sub("", one), len(spellings)) for one in given]

    # An abbreviation stands for its long form everywhere, unless the corpus gives it two meanings.
    meanings: dict[str, Counter[str]] = defaultdict(Counter)
    for short, own in long_forms.items():
        for long, times in own.items():
            meanings[same(short)][same(long)] += times
    uses = Counter(
        dict(zip(spellings, np.bincount(numbers, minlength=len(spellings)).tolist(), strict=True))
    )
    undefined: Counter[str] = Counter()
    for short in long_forms:
        undefined[same(short)] += uses[short]
    meant = {
        short: long
        for short, own in meanings.items()
        for long, times in own.items()
        if times > 0.7 * own.total() and (times > 1 or undefined[short] <= _FEW_USES)
    }
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling in dict.fromkeys([*spellings, *(one for one in long_forms if same(one) in meant)]):
        groups[meant.get(same(spelling), same(spelling))][spelling] = uses[spelling]

    least = 3 if len(documents) > 300 else 2
    frequent = sorted(
        (one for one in groups.items() if one[1].total() >= least and one[0]),
        key=lambda one: -one[1].total(),
    )
    kept = frequent[: 2 * _MOST_PHRASES]
    column = np.full(len(spellings), -1)
    for at, (_, own) in enumerate(kept):
        column[[spellings[one] for one in own if one in spellings]] = at
    cells = column[np.array(numbers, int)]
    chosen = matrix(
        np.ones((cells >= 0).sum()),
        np.array(rows, int)[cells >= 0],
        cells[cells >= 0],
        (len(documents), len(kept)),
    ).sign()
    forms = {form: at for at, (_, own) in enumerate(kept) for form in own}
    columns = {same(form): at for form, at in forms.items()}
    read = partial(
        _read,
        index=PhraseIndex(list(forms), analyser),
        columns=columns,
        corpus=corpus,
        width=len(kept),
    )
    stated, words = (
        vstack(own, format="csr") for own in zip(*workers.results(read, documents), strict=True)
    )
    chosen = csr_array(chosen - chosen * (stated < 0))
    mentioned = ((stated > 0) + chosen).sign()
    times = chosen.sum(axis=0)
    best = np.flatnonzero((times >= least) & (times >= _LEAST_KEY_SHARE * mentioned.sum(axis=0)))[
        :_MOST_PHRASES
    ]
    phrases = [corpus.named(*kept[at]) for at in best]
    return Usage(phrases, chosen[:, best], mentioned[:, best], words)


def _read(
    documents: Sequence[Document],
    index: PhraseIndex,
    columns: dict[str, int],
    corpus: Spellings,
    width: int,
) -> tuple[csr_array, csr_array]:
    """A phrase that the text only denies is below 0. One inside a longer one is not counted."""
    tokens, same = corpus.analyser.tokens(documents), cache(corpus.identity)
    found = index.find(Text.of(tokens)).longest()
    weights = np.where(found.denied(denials(tokens)), -1e-6, 1)
    spelled = map(tokens.spelling, found.start.tolist(), found.stop.tolist())
    column = np.array([columns.get(same(one), -1) for one in spelled], int)
    rows = tokens.document[found.start][is_known := column >= 0]
    document, keys, count = terms_of(tokens, False)
    words = matrix(
        count, document, short_keys(keys) >> (32 - _WORD_BITS), (len(documents), 1 << _WORD_BITS)
    )
    return matrix(weights[is_known], rows, column[is_known], (len(documents), width)), words
