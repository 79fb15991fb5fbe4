"""Training the scorers: a first stage for all candidates, and a reranker for the best."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from keyspan.arrays import Floats, probability
from keyspan.pipeline.features.competition import Competition
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import apply
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees
from keyspan.pipeline.scorers.forest import Forest
from keyspan.pipeline.scorers.reranker import RANK, SHORTLIST, Reranker
from keyspan.text.candidates import NOTE_WORDS
from keyspan.training.base import Training
from keyspan.training.ranker import boosting
from keyspan.training.ranker.examples import Shard

_FIRST_STAGE_NEGATIVES = 200_000
_MANY_OF_A_KIND = 2000  # notes, and longer texts
_TREES_FOR_NOTES = 40
_MANY_EXAMPLES = 250_000
_RERANKER_NEGATIVES = 140_000
# With this many rows the trees need no random cuts against overfitting, and gain from more rows.
_PLENTY = 1_500_000
_FOR_PLENTY: dict[str, Any] = {"min_data_in_leaf": 300}


def train_scorers(
    shards: Sequence[Shard], columns: Sequence[str], priors: Sequence[Part], training: Training
) -> tuple[Part, ...]:
    """The parts that turn these columns into log odds."""
    # It must learn how far to trust a first stage that has not seen the document.
    halves = [[shard for shard in shards if shard.fold % 2 != half] for half in (0, 1)]
    blind = [_first_stage(half or shards, columns, training) for half in halves]
    grow = partial(_reranking_forest, shards, blind, [*columns, *Competition.COLUMNS], training)
    is_note = np.concatenate([shard.batch.tokens.lengths <= NOTE_WORDS for shard in shards])
    if min(is_note.sum(), (~is_note).sum()) < _MANY_OF_A_KIND:
        rerankers = [Reranker(grow(None))]
    else:  # a small forest of their own scores notes as well, and far sooner
        rerankers = [Reranker(grow(False), notes=0), Reranker(grow(True), prose=0)]
    return _first_stage(shards, columns, training), Competition(), *rerankers, *priors


def _first_stage(
    shards: Sequence[Shard], columns: Sequence[str], training: Training
) -> BoostedTrees:
    random = np.random.default_rng(training.options["seed"])
    share = min(1.0, _FIRST_STAGE_NEGATIVES / (1 + sum(len(shard.is_gold) for shard in shards)))
    sampled = [
        (shard, shard.is_gold | (random.random(len(shard.is_gold)) < share)) for shard in shards
    ]
    forest = boosting.grow(
        np.concatenate([shard.batch.matrix(columns, kept) for shard, kept in sampled]),
        columns,
        np.concatenate([shard.is_gold[kept] for shard, kept in sampled]),
        training,
        trees=40,
        learning_rate=0.2,
        num_leaves=16,
        extra_trees=True,
    )
    return BoostedTrees(boosting.shifted(forest, np.log(share)))


def _reranking_forest(
    shards: Sequence[Shard],
    blind: Sequence[BoostedTrees],
    columns: Sequence[str],
    training: Training,
    notes: bool | None,
) -> Forest:
    """For notes, for longer texts, or for both."""
    listed_rows = sum(
        np.minimum(np.diff(shard.candidates.bounds), SHORTLIST).sum() for shard in shards
    )
    is_many = listed_rows >= _MANY_EXAMPLES and not notes
    random = np.random.default_rng(training.options["seed"])
    rows, is_gold, weights = [], [], []
    for shard in shards:
        batch = apply((blind[shard.fold % 2], Competition()), shard.batch)
        is_wanted = batch.candidates.in_note == bool(notes)
        listed = np.flatnonzero((batch[RANK] < SHORTLIST) & (is_wanted | (notes is None)))
        gold, share = shard.is_gold[listed], np.ones(len(listed))
        # Most rows are plainly no keyphrase, and a few of them can stand for all.
        if is_many and len(listed):
            share = np.maximum(gold, _thinned(probability(batch.score[listed]), listed_rows))
        kept = random.random(len(listed)) < share
        rows.append(batch.matrix(columns, listed[kept]))
        is_gold.append(gold[kept])
        weights.append(1 / share[kept])
        shard.candidates.clear_cache()
    rate = training.options["learning_rate"]
    if rate == "auto":  # few examples need small steps, and many can bear large ones
        rate = 0.1 if is_many else 0.04
    return boosting.grow(
        np.concatenate(rows),
        columns,
        np.concatenate(is_gold),
        training,
        trees=_TREES_FOR_NOTES if notes else training.options["trees"],
        weights=np.concatenate(weights) if is_many else None,
        learning_rate=0.2 if notes else rate,
        **(_FOR_PLENTY if listed_rows >= _PLENTY and not notes else {"extra_trees": True}),
    )


def _thinned(probabilities: Floats, rows: int) -> Floats:
    """The share of such rows to keep: the likelier a mistake, the larger."""
    wanted = rows // 4 if rows >= _PLENTY else _RERANKER_NEGATIVES
    return np.minimum(probabilities / probabilities.sum() * len(probabilities) * wanted / rows, 1)
