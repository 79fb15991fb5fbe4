"""The runs of tokens that could be keyphrases."""

import numpy as np

from keyspan.arrays import Bools, Ints, Keys, is_among
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.phrase_rules import term_like
from keyspan.text.tokens import Tokens, ngram_keys

LONGEST = 5  # words of a phrase in a bank, or of one that a paper's method takes


def ngram_candidates(tokens: Tokens, allowed: Bools | None = None) -> Candidates:
    allowed = term_like(tokens) if allowed is None else allowed
    return Candidates(tokens, *ngrams(tokens, allowed))


def ngrams(tokens: Tokens, allowed: Bools) -> tuple[Ints, Ints, Keys]:
    """The start, stop and key of each n-gram that `allowed` marks, as `term_like` does."""
    places = np.flatnonzero(allowed)
    extra = places // len(tokens)
    places = np.sort((places - extra * len(tokens)) << 3 | extra)
    start, extra = places >> 3, places & 7
    keys = ngram_keys(tokens, len(allowed)).take(extra * len(tokens) + start)
    return start, start + extra + 1, keys


def is_in_text(tokens: Tokens, documents: Ints, keys: Keys) -> Bools:
    """Whether each phrase stands in its document, even where it is no candidate."""
    unbroken = np.logical_and.accumulate([np.roll(tokens.is_word, -n) for n in range(LONGEST)])
    in_text = pair_with_document(tokens.document, ngram_keys(tokens, LONGEST))[unbroken]
    return is_among(pair_with_document(documents, keys), in_text)
