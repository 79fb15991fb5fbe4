"""What held-out scores decide: the blend with the base model, the threshold, and nesting."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from keyspan.evaluation.measures import ratio, with_f1
from keyspan.methods.ranker.examples import Shard
from keyspan.methods.ranker.stage import SHORTLIST
from keyspan.methods.selection import without_fragments
from keyspan.text.tokens import Array

NO_BLEND = np.array([0.0, 1.0, 0.0])
EVEN_BLEND = np.array([0.5, 0.5, 0.0])
_THRESHOLDS = np.geomspace(0.01, 0.9, 60)
_PULL_TO_EVEN = 10  # worth about this many keyphrases of evidence
_GAIN_FOR_NESTING = 0.01


def fit_blend(earlier: Array, own: Array, is_gold: Array) -> Array:
    """Weights for the two scores, so that neither counts for more than it earns."""
    inputs = np.stack([earlier, own, np.ones(len(own))])
    return fit_weights(inputs, is_gold, EVEN_BLEND, _PULL_TO_EVEN)


def fit_weights(inputs: Array, is_gold: Array, prior: Array, strength: float) -> Array:
    """Logistic regression that is pulled to `prior`. The last row of `inputs` is a constant.

    That one is pulled less, and it alone may get a negative weight.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    shares = np.append(np.ones(len(prior) - 1), 0.1)

    def loss(weights: Array) -> tuple[float, Array]:
        log_odds, pull = weights @ inputs, (weights - prior) * shares
        value = np.logaddexp(0, log_odds).sum() - log_odds @ is_gold
        slope = inputs @ (expit(log_odds) - is_gold)
        return value + strength * pull @ (weights - prior), slope + 2 * strength * pull

    bounds = [*[(0, None)] * (len(prior) - 1), (None, None)]
    return minimize(loss, prior, jac=True, bounds=bounds).x.round(4)


def best_threshold(
    document: Array, chance: Array, is_gold: Array, wanted: Array
) -> tuple[float, float]:
    """The threshold with the best F1@M, and that F1. `wanted` counts each document's gold."""
    usable = chance >= _THRESHOLDS[0]
    document, chance, is_gold = document[usable], chance[usable], is_gold[usable]
    scores = []
    for threshold in _THRESHOLDS:
        given = np.bincount(document, chance >= threshold, len(wanted))
        right = np.bincount(document, (chance >= threshold) & is_gold, len(wanted))
        scores.append(with_f1("{}", ratio(right, given).mean(), ratio(right, wanted).mean())["f1"])
    # Few documents make a jagged curve, whose smoothed peak is the safer choice.
    smooth = np.convolve(np.pad(scores, 2, mode="edge"), [1, 2, 3, 2, 1], mode="valid")
    best = len(smooth) - 1 - int(np.argmax(smooth[::-1]))
    return float(_THRESHOLDS[best]), float(scores[best])


def fit_selection(shards: Sequence[Shard]) -> tuple[float, bool]:
    """The threshold, and whether the labels nest."""
    documents, chances, golds, kept, wanted = [], [], [], [], []
    offset = 0
    for shard in shards:
        candidates, chance, is_gold = shard.candidates, shard.chance, shard.is_gold
        unbroken = np.zeros(len(candidates), bool)
        for ranked in without_fragments(candidates, chance):
            unbroken[list(islice(ranked, SHORTLIST))] = True
        count = len(candidates.tokens.documents)
        documents.append(candidates.document + offset)
        chances.append(np.where(candidates.ranks(chance) == 0, 1, chance))
        golds.append(is_gold)
        kept.append(unbroken)
        wanted.append(np.bincount(candidates.document, is_gold, count))
        offset += count
    document, chance, is_gold, unbroken, gold = map(
        np.concatenate, (documents, chances, golds, kept, wanted)
    )
    flat_threshold, flat_f1 = best_threshold(document, chance * unbroken, is_gold, gold)
    nested_threshold, nested_f1 = best_threshold(document, chance, is_gold, gold)
    if nested_f1 > flat_f1 + _GAIN_FOR_NESTING:
        return nested_threshold, True
    return flat_threshold, False
