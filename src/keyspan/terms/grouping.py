"""Keys under which a phrase and its variants are one term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from keyspan.terms.lexicon import Lexicon
from keyspan.terms.variants import find_variants, letters_of
from keyspan.text.candidates import LONGEST, Candidates
from keyspan.text.tokens import Array, polynomials


@dataclass(frozen=True)
class Grouping:
    """The arrays have an item for each variant, sorted by its own key."""

    language: str
    variants: Array
    keys: Array  # of the words that it stands for
    scales: Array
    altered: Array  # whether its letters differ, and not only its spaces and hyphens

    @classmethod
    def of(cls, lexicon: Lexicon, language: str) -> Self:
        found, usual = sorted(find_variants(lexicon).items()), lexicon.usual()
        meant = [" ".join(lexicon.words[row] for row in phrase) for _, phrase in found]
        written = [lexicon.words[usual[stem]] for stem, _ in found]
        altered = [
            letters_of(one).removesuffix("s") != letters_of(other).removesuffix("s")
            for one, other in zip(meant, written, strict=True)
        ]
        variants = lexicon.keys[[stem for stem, _ in found]]
        return cls(language, variants, *polynomials(meant, language), np.array(altered, bool))

    def of_candidates(self, candidates: Candidates) -> tuple[Array, Array]:
        """Each candidate's key as a term, and how many of its words are altered."""
        key, scale, altered = self._replaced(candidates.tokens.key, candidates.tokens.scale)
        keys = np.zeros(len(candidates), np.uint64)
        for n in range(LONGEST):
            token = candidates.words[n]
            keys = np.where(n < candidates.size, keys * scale[token] + key[token], keys)
        return keys, candidates.word_sum(altered)

    def of_words(self, words: Sequence[str]) -> Array:
        return self._replaced(*polynomials(words, self.language))[0]

    def _replaced(self, keys: Array, scales: Array) -> tuple[Array, Array, Array]:
        at = np.flatnonzero(np.isin(keys, self.variants))
        row = np.searchsorted(self.variants, keys[at])
        keys, scales, altered = keys.copy(), scales.copy(), np.zeros(len(keys), bool)
        keys[at], scales[at], altered[at] = self.keys[row], self.scales[row], self.altered[row]
        return keys, scales, altered
