"""Training the ranker: counts, features out of fold, forests, and a held-out check."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from keyspan.corpus.counts import CorpusCounts, count_corpus
from keyspan.errors import InputError
from keyspan.evaluation import evaluate
from keyspan.methods.base import Limits, Report, Training, coverage
from keyspan.methods.ranker import boosting, calibration, examples, features
from keyspan.methods.ranker.absent_training import fit_absent
from keyspan.methods.ranker.examples import VALID, Shard
from keyspan.methods.ranker.forest import Forest
from keyspan.methods.ranker.labels import LabelCounts
from keyspan.methods.ranker.method import Ranker
from keyspan.methods.ranker.priors import Experience
from keyspan.methods.ranker.rivals import probability
from keyspan.methods.ranker.stage import (
    SHORTLIST,
    Forests,
    Stage,
    blended,
    shortlist,
    stage_features,
)
from keyspan.text.tokens import Array

AnyRanker = TypeVar("AnyRanker", bound=Ranker)

_SPLITS = 5
_ENOUGH_TO_HOLD_OUT = 3000  # documents from which one fold is check enough
_ENOUGH_HELD_OUT = 400
_SIEVE_NEGATIVES = 200_000
_MANY_EXAMPLES = 250_000
_JUDGE_NEGATIVES = 140_000


def fit_ranker(
    kind: type[AnyRanker], training: Training, base: AnyRanker | None
) -> tuple[AnyRanker, Report]:
    if not training.labelled and base is None:
        raise InputError(
            "No document has keyphrases, and there is no model to adapt. "
            "Name their column with --keyphrase-field, or leave out --from none."
        )
    training.announce("Counting phrases")
    background = [count_corpus(training.unlabelled, training.language, training.workers)]
    if base:
        background.append(base.corpus)
        if not training.labelled:
            corpus = CorpusCounts.merge(background).pruned(training.options["min_count"])
            return replace(base, corpus=corpus), {}

    shards = examples.cut_into_folds(training.labelled, training.language)
    report = coverage(training, sum(int(shard.is_gold.sum()) for shard in shards))
    valid = examples.shards(training.valid, VALID, training.language)
    corpus, labels = _describe(shards, valid, background, base, training)
    forests, held_out, own = _fit_and_hold_out(shards, valid, training)

    experience = Experience.of(np.concatenate([one.candidates.tokens.lengths for one in shards]))
    own = [experience.correct(one.candidates, own) for one, own in zip(held_out, own, strict=True)]
    if base:
        stage = Stage(labels, forests, experience, _blend(held_out, own))
        ranker = replace(base, corpus=corpus, stages=(*base.stages, stage))
    else:
        stage = Stage(labels, forests, experience, calibration.NO_BLEND)
        ranker = kind(corpus, (stage,))
    report["held_out"] = None
    if any(shard.is_gold.any() for shard in held_out):
        for shard, scores in zip(held_out, own, strict=True):
            shard.chance = probability(blended(stage.blend, shard.earlier, scores))
        ranker, report["held_out"] = _calibrate(ranker, held_out)
    if training.options["absent"]:
        training.announce("Learning absent phrases")
        for shard in shards:
            shard.chance = probability(stage.judge(shard.candidates, shard.features, shard.earlier))
        ranker = replace(ranker, absent=(*ranker.absent, *fit_absent(shards, corpus, training)))
    return ranker, report


def _describe(
    shards: Sequence[Shard],
    valid: Sequence[Shard],
    background: Sequence[CorpusCounts],
    base: Ranker | None,
    training: Training,
) -> tuple[CorpusCounts, LabelCounts]:
    """Give each shard its features, from the counts of all other folds. Returns the full counts."""
    least = training.options["min_count"]
    counts = examples.count_folds(shards)
    corpus = CorpusCounts.merge([*background, *(own for own, _ in counts.values())]).pruned(least)
    labels = LabelCounts.merge([own for _, own in counts.values()]).pruned(least)
    training.announce("Describing candidates")
    for fold in [*counts, VALID]:
        other_corpus, other_labels = corpus, labels
        if fold in counts:
            other_corpus = corpus.without(counts[fold][0]).pruned(least)
            other_labels = labels.without(counts[fold][1]).pruned(least)
        for shard in (shard for shard in (*shards, *valid) if shard.fold == fold):
            candidates = shard.candidates
            shared = features.describe(candidates, other_corpus)
            shard.earlier = np.zeros(len(candidates))
            if base:
                shard.earlier = base.score(candidates, shared)
            shard.features = stage_features(candidates, shared, other_labels, shard.earlier)
    return corpus, labels


def _fit_and_hold_out(
    shards: list[Shard], valid: list[Shard], training: Training
) -> tuple[Forests, list[Shard], list[Array]]:
    """The forests to keep, and some shards with the scores of forests that had not seen them."""
    if not valid and len(training.labelled) >= _ENOUGH_TO_HOLD_OUT and shards[-1].fold > 0:
        valid = [shard for shard in shards if shard.fold == shards[-1].fold]
        shards = shards[: -len(valid)]
    training.announce("Growing trees")
    forests = _fit_forests(shards, training)
    if valid:
        return forests, valid, [forests.score(one.candidates, one.features) for one in valid]

    held_out: list[Shard] = []
    scores = []
    for split in range(_SPLITS if shards[-1].fold >= _SPLITS - 1 else 0):
        if sum(len(shard.documents) for shard in held_out) >= _ENOUGH_HELD_OUT:
            break
        training.announce(f"Cross-validating, split {split + 1}")
        others = _fit_forests([one for one in shards if one.fold % _SPLITS != split], training)
        for shard in (one for one in shards if one.fold % _SPLITS == split):
            held_out.append(shard)
            scores.append(others.score(shard.candidates, shard.features))
    return forests, held_out, scores


def _fit_sieve(shards: Sequence[Shard], training: Training) -> Forest:
    random = np.random.default_rng(training.options["seed"])
    share = min(1.0, _SIEVE_NEGATIVES / (1 + sum(len(shard.is_gold) for shard in shards)))
    sampled = [shard.is_gold | (random.random(len(shard.is_gold)) < share) for shard in shards]
    sieve = boosting.grow(
        np.concatenate([one.features.T[kept] for one, kept in zip(shards, sampled, strict=True)]),
        np.concatenate([one.is_gold[kept] for one, kept in zip(shards, sampled, strict=True)]),
        training,
        trees=40,
        learning_rate=0.2,
        num_leaves=16,
        extra_trees=True,
    )
    return boosting.shifted(sieve, np.log(share))


def _fit_forests(shards: Sequence[Shard], training: Training) -> Forests:
    # The judge must learn how far to trust a sieve that has not seen the document.
    halves = [[shard for shard in shards if shard.fold % 2 != half] for half in (0, 1)]
    blind = [_fit_sieve(half or shards, training) for half in halves]
    listed_rows = sum(np.minimum(np.diff(one.candidates.bounds), SHORTLIST).sum() for one in shards)
    is_many = listed_rows >= _MANY_EXAMPLES
    random = np.random.default_rng(training.options["seed"])
    rows, is_gold, weights = [], [], []
    for shard in shards:
        scores = blind[shard.fold % 2].score(shard.features)
        listed, seen = shortlist(shard.candidates, shard.features, scores)
        gold, share = shard.is_gold[listed], np.ones(len(listed))
        if is_many:  # most rows are plainly no keyphrase, and a few of them can stand for all
            share = np.maximum(gold, _thinned(probability(scores[listed]), listed_rows))
        kept = random.random(len(listed)) < share
        rows.append(seen.T[kept])
        is_gold.append(gold[kept])
        weights.append(1 / share[kept])
    rate = training.options["learning_rate"]
    if rate == "auto":  # few examples need small steps, and many can bear large ones
        rate = 0.1 if is_many else 0.04
    judge = boosting.grow(
        np.concatenate(rows),
        np.concatenate(is_gold),
        training,
        trees=training.options["trees"],
        weights=np.concatenate(weights) if is_many else None,
        learning_rate=rate,
        extra_trees=True,
    )
    return Forests(_fit_sieve(shards, training), judge)


def _thinned(chance: Array, rows: int) -> Array:
    """The share of such rows to keep: the likelier a mistake, the larger."""
    return np.minimum(chance / chance.sum() * len(chance) * _JUDGE_NEGATIVES / rows, 1)


def _blend(held_out: Sequence[Shard], own: Sequence[Array]) -> Array:
    if not any(shard.is_gold.any() for shard in held_out):
        return calibration.EVEN_BLEND
    return calibration.fit_blend(
        np.concatenate([shard.earlier for shard in held_out]),
        np.concatenate(own),
        np.concatenate([shard.is_gold for shard in held_out]),
    )


def _calibrate(ranker: AnyRanker, held_out: Sequence[Shard]) -> tuple[AnyRanker, Report]:
    threshold, nested = calibration.fit_selection(held_out)
    ranker = replace(ranker, threshold=threshold, nested=nested)
    results = (
        pair
        for shard in held_out
        for pair in zip(
            shard.documents, ranker.present(shard.candidates, shard.chance, Limits(30)), strict=True
        )
    )
    evaluation = evaluate(results, language=held_out[0].candidates.tokens.language)
    scores = {name: evaluation.scores[name] for name in ("present_f1@5", "present_f1@M")}
    return ranker, {"documents": evaluation.documents, **scores}
