"""The words of a corpus, and which of them stand side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from keyspan.arrays import Array, Ints
from keyspan.corpus.table import Table
from keyspan.document import Document
from keyspan.text.analyser import Analyser
from keyspan.text.folding import fold
from keyspan.text.kinds import Kind, Role
from keyspan.text.same_term import is_acronym
from keyspan.text.term_text import term_polynomial
from keyspan.text.tokens import Tokens, after

_ANY_CODE = 1  # the form that stands for every number and asset code


@dataclass(frozen=True)
class Neighbours:
    """Counts by the hash of a spelling, which merge across shards."""

    spellings: dict[int, str]  # of the content words, and of particles ("change out")
    stop_words: int
    words: Table
    pairs: Table  # the left word's hash in the high half of the key, the right one's in the low
    definitions: Counter[tuple[int, int]]  # by the keys of an abbreviation and its long form

    @classmethod
    def of(cls, documents: Sequence[Document], analyser: Analyser) -> Self:
        tokens = analyser.tokens(documents)
        form = np.where(tokens.has_digit | (tokens.kind == Kind.DROPPED), _ANY_CODE, tokens.form)
        is_named = (tokens.kind == Kind.WORD) | (tokens.role == Role.PARTICLE)
        named = np.flatnonzero(is_named & ~tokens.has_digit)
        hashes, first = np.unique(form[named], return_index=True)
        spellings = list(map(fold, tokens.words(named[first])))
        inside = (tokens.kind < Kind.FULL_STOP) | (after(tokens.kind) < Kind.FULL_STOP)
        pairs = (form.astype(np.uint64) << np.uint64(32) | after(form))[inside]
        stop_words = int((tokens.is_word & (tokens.kind > Kind.NUMBER)).sum())
        by_hash = dict(zip(hashes.tolist(), spellings, strict=True))
        return cls(by_hash, stop_words, _count(form), _count(pairs), _definitions(tokens))

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        return cls(
            {key: word for part in parts for key, word in part.spellings.items()},
            sum(part.stop_words for part in parts),
            Table.merge([part.words for part in parts]),
            Table.merge([part.pairs for part in parts]),
            sum((part.definitions for part in parts), Counter()),
        )

    def __len__(self) -> int:
        return len(self.pairs)

    def pruned(self, least: int) -> Self:
        return replace(self, pairs=self.pairs.pruned(least))

    def sides(self) -> Iterable[Ints]:
        """For each pair, the rows in `words` of its left word and of its right one."""
        halves = (self.pairs.keys >> np.uint64(32), self.pairs.keys & np.uint64(0xFFFFFFFF))
        return [np.searchsorted(self.words.keys, half.astype(np.uint32)) for half in halves]


def _definitions(tokens: Tokens) -> Counter[tuple[int, int]]:
    """Count the definitions, but not of an abbreviation that could be taken for a word."""
    spelled = (
        (tokens.spelling(*short), tokens.spelling(*long)) for short, long in tokens.abbreviations
    )
    return Counter(
        (term_polynomial(short, tokens.language)[0], term_polynomial(long, tokens.language)[0])
        for short, long in spelled
        if not is_acronym(short.upper(), tokens.language)
    )


def _count(keys: Array) -> Table:
    return Table.count(keys, [np.ones(len(keys))])
