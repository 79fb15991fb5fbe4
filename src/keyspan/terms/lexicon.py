"""A corpus's words, grouped by stem, with the company that each group keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from scipy import sparse
from spellchecker import SpellChecker

from keyspan.arrays import Floats, Ints, Keys
from keyspan.terms.neighbours import Neighbours
from keyspan.text.analyser import Analyser

_LEAST_FOR_A_PHRASE = 2
_MOST_PHRASES = 20_000
_STOP_SHARES = (0.15, 0.3)  # of the words, in notes and in prose


@dataclass(frozen=True)
class Lexicon:
    """`words`, `count`, `ordinary` and `stem` have a row for each spelling of a content word."""

    words: list[str]
    count: Ints
    ordinary: Floats  # uses in a million words of everyday language
    stem: Ints  # the row and column in `follows`
    keys: Keys  # of the stems
    follows: sparse.csr_array  # how often the column's stem comes right after the row's
    prose: float  # 0 for terse notes, 1 for full sentences

    @classmethod
    def of(cls, neighbours: Neighbours, analyser: Analyser) -> Self:
        hashes = neighbours.words.keys
        rows = np.flatnonzero(np.isin(hashes, np.fromiter(neighbours.spellings, np.uint32)))
        words = [neighbours.spellings[key] for key in hashes[rows].tolist()]
        keys = hashes.astype(np.uint64)
        keys[rows] = analyser.keys(words)
        distinct, stem = np.unique(keys, return_inverse=True)
        left, right = neighbours.sides()
        follows = sparse.csr_array(
            (neighbours.pairs.counts[:, 0].astype(float), (stem[left], stem[right])),
            (len(distinct), len(distinct)),
        )
        everyday = _everyday(analyser.language)
        ordinary = np.array([everyday.get(word, 0.0) for word in words])
        count = neighbours.words.counts[rows, 0]
        stop_share = neighbours.stop_words / max(neighbours.stop_words + count.sum(), 1)
        prose = float(np.interp(stop_share, _STOP_SHARES, (0, 1)))
        return cls(words, count, ordinary, stem[rows], distinct, follows, prose)

    def merged(self, into: Mapping[int, int]) -> Self:
        """With the company of some stems given to others."""
        target = np.arange(len(self.keys))
        target[list(into)] = list(into.values())
        pairs = self.follows.tocoo()
        follows = sparse.csr_array(
            (pairs.data, (target[pairs.row], target[pairs.col])), pairs.shape
        )
        return replace(self, follows=follows)

    def usual(self) -> dict[int, int]:
        """For each stem, the row of its most frequent spelling."""
        order = np.argsort(self.count, kind="stable")
        return dict(zip(self.stem[order].tolist(), order.tolist(), strict=True))

    def phrases(self) -> list[tuple[tuple[int, ...], float]]:
        """The frequent runs of two and three words, as rows, with an estimate of their count."""
        usual, pairs, total = self.usual(), self.follows.tocoo(), self.follows.sum(axis=1)
        named = np.isin(pairs.row, self.stem) & np.isin(pairs.col, self.stem)
        kept = np.flatnonzero(named & (pairs.data >= _LEAST_FOR_A_PHRASE))
        kept = kept[np.argsort(-pairs.data[kept], kind="stable")[:_MOST_PHRASES]]
        found: list[tuple[tuple[int, ...], float]] = []
        endings: dict[int, list[tuple[int, float]]] = {}
        for left, right, count in zip(
            pairs.row[kept], pairs.col[kept], pairs.data[kept], strict=True
        ):
            found.append(((usual[left], usual[right]), count))
            if count >= total[left] / 10:
                endings.setdefault(usual[left], []).append((usual[right], count / total[left]))
        return found + [
            ((*pair, last), count * share)
            for pair, count in found
            for last, share in endings.get(pair[1], ())
            if count * share >= _LEAST_FOR_A_PHRASE
        ]


@cache
def _everyday(language: str) -> dict[str, float]:
    if language not in SpellChecker.languages():
        return {}
    counts = SpellChecker(language).word_frequency
    return {word: 1e6 * count / counts.total_words for word, count in counts.items()}
