"""How well a term would fit in the places where another word stands."""

import numpy as np
from scipy import sparse

from keyspan.arrays import Floats, Ints

_DOUBT = 5  # in sightings: how far a term's own neighbours give way to the corpus's
_PAIRS_AT_ONCE = 5000


def likeness(follows: sparse.csr_array, word: Ints, first: Ints, last: Ints) -> Floats:
    """For each stem in `word`, the mean log ratio of its neighbours' probabilities beside a term
    and anywhere. The term begins with the stem in `first`, and ends with that in `last`.
    """
    return (_one_side(follows.T.tocsr(), word, first) + _one_side(follows, word, last)) / 2


def _one_side(beside: sparse.csr_array, word: Ints, term: Ints) -> Floats:
    sightings = np.maximum(beside.sum(axis=1), 1)
    anywhere = np.maximum(beside.sum(axis=0), 1) / max(beside.sum(), 1)
    unexplained = np.maximum(_DOUBT / (sightings + _DOUBT), 0.2)
    shares = beside.multiply(1 / sightings[:, None]).tocsr()
    gains = shares.multiply(((1 - unexplained) / unexplained)[:, None]).multiply(1 / anywhere)
    gains = gains.tocsr().log1p()
    result = np.log(unexplained[term])
    for start in range(0, len(word), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        result[part] += shares[word[part]].multiply(gains[term[part]]).sum(axis=1)
    return result
