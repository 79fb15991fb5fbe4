"""The keys under which a corpus's phrases are counted, with and without the guessed variants."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from keyspan.arrays import Bools, Keys, first_places
from keyspan.terms.lexicon import Lexicon
from keyspan.terms.variants import find_typos_of_one_stem, find_variants
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.lang import get_language
from keyspan.text.term_text import TermText, term_polynomial

_ONE_MEANING = 0.7  # of an abbreviation's definitions


class TermKeys(NamedTuple):
    """Each array has the shape (occurrences,)."""

    own: Keys  # of the term that it surely is
    proposed: Keys  # of the term that it probably stands for
    is_abbreviation: Bools  # that its document defines


@dataclass(frozen=True)
class Grouping:
    analyser: Analyser
    variant_keys: Keys  # of the words that look like a typo or a short form
    meant_keys: Keys  # of the words that each stands for
    meant_scales: Keys
    long_forms: Mapping[int, int]  # by abbreviation, for the documents that do not define it

    @classmethod
    def of(
        cls, lexicon: Lexicon, definitions: Counter[tuple[int, int]], analyser: Analyser
    ) -> Self:
        # Words of one or two characters are too short to tell a typo from another word.
        is_segmented = get_language(analyser.language).SEGMENTER_MODULES
        guesses = {} if is_segmented else _guesses(lexicon)
        variants = [term_polynomial(word, analyser.language)[0] for word in guesses]
        meant = [term_polynomial(phrase, analyser.language) for phrase in guesses.values()]
        keys, scales = np.array(meant, np.uint64).reshape(-1, 2).T
        return cls(analyser, np.array(variants, np.uint64), keys, scales, _meanings(definitions))

    def of_occurrences(self, candidates: Candidates, text: TermText) -> TermKeys:
        start, stop = candidates.start, candidates.stop
        own = text.distinct_keys(start, stop)
        variant = first_places(text.key, self.variant_keys)
        written_out = text._replace(
            key=np.where(variant >= 0, np.append(self.meant_keys, text.key[:1])[variant], text.key),
            scale=np.where(
                variant >= 0, np.append(self.meant_scales, text.scale[:1])[variant], text.scale
            ),
        )
        proposed = written_out.distinct_keys(start, stop)
        known = first_places(own, np.array(list(self.long_forms), np.uint64))
        proposed[known >= 0] = np.array(list(self.long_forms.values()), np.uint64)[
            known[known >= 0]
        ]
        is_abbreviation = text.defined_size[start] == stop - start
        own[is_abbreviation] = proposed[is_abbreviation] = text.defined_key[start[is_abbreviation]]
        return TermKeys(own, proposed, is_abbreviation)

    def of_words(self, words: list[str]) -> Keys:
        """Return the proposed key of each single word."""
        language = self.analyser.language
        keys = np.array([term_polynomial(word, language)[0] for word in words], np.uint64)
        variant = first_places(keys, self.variant_keys)
        meant = np.append(self.meant_keys, np.uint64(0))[variant]
        return np.where(variant >= 0, meant, keys)


def _guesses(lexicon: Lexicon) -> dict[str, str]:
    """Return what each typo or short form probably stands for."""
    by_stem, typos = find_variants(lexicon), find_typos_of_one_stem(lexicon)
    mended = [typos.get(word, word) for word in lexicon.words]
    return typos | {
        word: " ".join(mended[row] for row in by_stem[stem])
        for word, stem in zip(lexicon.words, lexicon.stem.tolist(), strict=True)
        if stem in by_stem
    }


def _meanings(definitions: Counter[tuple[int, int]]) -> dict[int, int]:
    totals: Counter[int] = Counter()
    for (short, _), count in definitions.items():
        totals[short] += count
    return {
        short: long
        for (short, long), count in definitions.items()
        if count > _ONE_MEANING * totals[short]
    }
