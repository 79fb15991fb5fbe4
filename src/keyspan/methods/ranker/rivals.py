"""What the first scores of a document's other candidates say about each one."""

import numpy as np

from keyspan.text.candidates import LONGEST, Candidates
from keyspan.text.tokens import Array


def probability(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def describe_rivals(candidates: Candidates, log_odds: Array, ranks: Array) -> Array:
    """One row for each feature, as the second forest reads them."""
    chance = probability(log_odds)
    start, stop, head, size = candidates.start, candidates.stop, candidates.head, candidates.size
    at = np.append(chance, 0)[candidates.grid]
    shorter = np.maximum(at[size - 1, head], at[size - 1, head + 1])
    covering = np.zeros(len(candidates.tokens))
    for shift in range(LONGEST):
        covering += np.roll(at[shift + 1 :].sum(axis=0), shift)
    overlapping = candidates.mean(np.maximum(covering[start], covering[stop - 1])) - chance
    in_document = np.bincount(candidates.document, chance)[candidates.document]
    of_word = word_chances(candidates, chance)
    return np.array(
        [
            log_odds,
            ranks,
            chance / candidates.best_in_document(chance),
            in_document,
            chance / in_document,
            shorter / chance,
            candidates.most(at[stop - start + 1, start - 1]) / chance,
            candidates.most(at[stop - start + 1, start]) / chance,
            overlapping,
            overlapping / chance,
            of_word[head] - chance,
            of_word[candidates.tail] - chance,
            candidates.word_sum(of_word) / size / in_document,
            candidates.mean(covering[start - 1]),
            candidates.mean(covering[stop]),
        ],
        np.float32,
    )


def word_chances(candidates: Candidates, chance: Array) -> Array:
    """For each token, the summed chances of the candidates that hold its stem."""
    group = candidates.stem_group
    shares = chance * (np.arange(LONGEST)[:, None] < candidates.size)
    return np.bincount(group[candidates.words].ravel(), shares.ravel(), len(group))[group]
