"""Keys under which a phrase and its variants are one term."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from keyspan.arrays import Bools, Ints, Keys, first_places, is_among
from keyspan.terms.lexicon import Lexicon
from keyspan.terms.variants import find_variants, letters_of
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.language import SEGMENTED


@dataclass(frozen=True)
class Grouping:
    """The arrays have an item for each variant, sorted by its own key."""

    analyser: Analyser
    variants: Keys
    keys: Keys  # of the words that it stands for
    scales: Keys
    altered: Bools  # whether its letters differ, and not only its spaces and hyphens
    meant: Sequence[str]  # those words

    @classmethod
    def of(cls, lexicon: Lexicon, analyser: Analyser) -> Self:
        # Words of one or two characters are too short to tell a slip from another word.
        found = [] if analyser.language in SEGMENTED else sorted(find_variants(lexicon).items())
        usual = lexicon.usual()
        meant = [" ".join(lexicon.words[row] for row in phrase) for _, phrase in found]
        written = [lexicon.words[usual[stem]] for stem, _ in found]
        altered = [
            letters_of(one).removesuffix("s") != letters_of(other).removesuffix("s")
            for one, other in zip(meant, written, strict=True)
        ]
        variants = lexicon.keys[[stem for stem, _ in found]]
        return cls(analyser, variants, *analyser.polynomials(meant), np.array(altered, bool), meant)

    def of_candidates(self, candidates: Candidates) -> tuple[Keys, Ints]:
        """Each candidate's key as a term, and how many of its words are altered."""
        key, scale, altered = self._replaced(candidates.tokens.key, candidates.tokens.scale)
        keys = np.zeros(len(candidates), np.uint64)
        for n in range(candidates.longest):
            token = candidates.words[n]
            keys = np.where(n < candidates.size, keys * scale[token] + key[token], keys)
        return keys, candidates.word_sum(altered)

    def of_words(self, words: Sequence[str]) -> Keys:
        return self._replaced(*self.analyser.polynomials(words))[0]

    def written_out(self, phrase: str) -> str:
        """With each variant replaced by the words that it stands for."""
        words = phrase.split()
        rows = first_places(self.analyser.keys(words), self.variants).tolist()
        return " ".join(
            word if row < 0 else self.meant[row] for word, row in zip(words, rows, strict=True)
        )

    def _replaced(self, keys: Keys, scales: Keys) -> tuple[Keys, Keys, Bools]:
        at = np.flatnonzero(is_among(keys, self.variants))
        row = np.searchsorted(self.variants, keys[at])
        keys, scales, altered = keys.copy(), scales.copy(), np.zeros(len(keys), bool)
        keys[at], scales[at], altered[at] = self.keys[row], self.scales[row], self.altered[row]
        return keys, scales, altered
