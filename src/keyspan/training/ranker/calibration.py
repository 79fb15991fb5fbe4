"""What held-out scores decide: the blend with the base model, the threshold, and nesting."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from keyspan.arrays import Bools, Floats, Ints
from keyspan.evaluation import evaluate
from keyspan.evaluation.measures import ratio, with_f1
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.scorers.linear import Linear
from keyspan.pipeline.scorers.reranker import SHORTLIST
from keyspan.pipeline.selectors.fragments import without_fragments
from keyspan.pipeline.selectors.threshold import Threshold
from keyspan.training.base import Report, Training
from keyspan.training.ranker.examples import Shard

_EVEN_BLEND = np.array([0.5, 0.5, 0.0])
_THRESHOLDS = np.geomspace(0.01, 0.9, 60)
_PULL_TO_EVEN = 10  # worth about this many keyphrases of evidence
_GAIN_FOR_NESTING = 0.01


def fit_blend(held_out: Sequence[Shard], columns: tuple[str, ...]) -> Linear:
    """Weights for two scores: neither counts more than it earns."""
    weights = _EVEN_BLEND
    if any(shard.is_gold.any() for shard in held_out):
        scores = [np.concatenate([shard.batch[name] for shard in held_out]) for name in columns]
        is_gold = np.concatenate([shard.is_gold for shard in held_out])
        inputs = np.stack([*scores, np.ones(len(is_gold))])
        weights = fit_weights(inputs, is_gold, _EVEN_BLEND, _PULL_TO_EVEN)
    return Linear(columns, np.tile(weights, (2, 1)))


def fit_weights(inputs: Floats, is_gold: Bools, prior: Floats, strength: float) -> Floats:
    """Logistic regression that is pulled to `prior`. `inputs` has the shape (weights, examples).

    Its last row is a constant, which is pulled less, and alone may get a negative weight.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    shares = np.append(np.ones(len(prior) - 1), 0.1)

    def loss(weights: Floats) -> tuple[float, Floats]:
        log_odds, pull = weights @ inputs, (weights - prior) * shares
        value = np.logaddexp(0, log_odds).sum() - log_odds @ is_gold
        slope = inputs @ (expit(log_odds) - is_gold)
        return value + strength * pull @ (weights - prior), slope + 2 * strength * pull

    bounds = [*[(0, None)] * (len(prior) - 1), (None, None)]
    return minimize(loss, prior, jac=True, bounds=bounds).x.round(4)


def best_threshold(
    document: Ints, probability: Floats, is_gold: Bools, wanted: Floats | Ints
) -> tuple[float, float]:
    """The threshold with the best F1@M, and that F1. `wanted` counts each document's gold."""
    usable = probability >= _THRESHOLDS[0]
    document, probability, is_gold = document[usable], probability[usable], is_gold[usable]
    scores = []
    for threshold in _THRESHOLDS:
        given = np.bincount(document, probability >= threshold, len(wanted))
        right = np.bincount(document, (probability >= threshold) & is_gold, len(wanted))
        scores.append(with_f1("{}", ratio(right, given).mean(), ratio(right, wanted).mean())["f1"])
    # Few documents make a jagged curve, whose smoothed peak is the safer choice.
    smooth = np.convolve(np.pad(scores, 2, mode="edge"), [1, 2, 3, 2, 1], mode="valid")
    best = len(smooth) - 1 - int(np.argmax(smooth[::-1]))
    return float(_THRESHOLDS[best]), float(scores[best])


def fit_selector(shards: Sequence[Shard]) -> Threshold:
    """The threshold, and whether the labels nest."""
    documents, scores, golds, kept, wanted = [], [], [], [], []
    offset = 0
    for shard in shards:
        candidates, probability, is_gold = shard.candidates, shard.probabilities, shard.is_gold
        unbroken = np.zeros(len(candidates), bool)
        unbroken[without_fragments(candidates, candidates.ranking(probability), SHORTLIST)] = True
        count = len(candidates.tokens.documents)
        documents.append(candidates.document + offset)
        scores.append(np.where(candidates.ranks(probability) == 0, 1, probability))
        golds.append(is_gold)
        kept.append(unbroken)
        wanted.append(np.bincount(candidates.document, is_gold, count))
        offset += count
    document, probability, is_gold, unbroken, gold = map(
        np.concatenate, (documents, scores, golds, kept, wanted)
    )
    flat_threshold, flat_f1 = best_threshold(document, probability * unbroken, is_gold, gold)
    nested_threshold, nested_f1 = best_threshold(document, probability, is_gold, gold)
    if nested_f1 > flat_f1 + _GAIN_FOR_NESTING:
        return Threshold(nested_threshold, nested=1)
    return Threshold(flat_threshold)


def held_out_scores(selector: Selector, held_out: Sequence[Shard], training: Training) -> Report:
    batches = (replace(shard.batch, limits=Limits(30)) for shard in held_out)
    results = (
        pair
        for batch in batches
        for pair in zip(batch.documents, selector.select(batch), strict=True)
    )
    evaluation = evaluate(results, language=training.analyser.language)
    scores = {name: evaluation.scores[name] for name in ("present_f1@5", "present_f1@M")}
    return {"documents": evaluation.documents, **scores}
