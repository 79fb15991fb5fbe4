"""Labelled documents as examples to learn from, described without a look at their own labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from keyspan.arrays import Bools, Floats, Ints, Keys, probability
from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document, batches
from keyspan.pipeline.batch import SCORE, Batch, Column
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.features.label_rates import LabelRates
from keyspan.pipeline.parts import Part, Source
from keyspan.pipeline.pipeline import apply
from keyspan.text.candidates import Candidates
from keyspan.text.labels import gold_pairs
from keyspan.training.base import Training

FOLDS = 10
VALID = FOLDS  # the fold of validation documents, which nothing is counted from

Start = Callable[[Sequence[Document]], Batch]  # gives documents their candidates


@dataclass(frozen=True)
class Shard:
    """A batch of one fold."""

    fold: int
    batch: Batch
    gold: tuple[Ints, Keys]  # the document and the key of each keyphrase
    is_gold: Bools  # shape (candidates,)

    @classmethod
    def of(cls, fold: int, batch: Batch) -> Self:
        gold = gold_pairs(batch.candidates)
        return cls(fold, batch, gold, batch.candidates.among(*gold))

    @property
    def candidates(self) -> Candidates:
        return self.batch.candidates

    @property
    def documents(self) -> Sequence[Document]:
        return self.batch.documents

    @property
    def probabilities(self) -> Floats:
        return probability(self.batch.score)

    def through(self, parts: Sequence[Part], columns: Sequence[str] = (SCORE,)) -> Self:
        """With these columns as the parts give them. The others would only take up memory."""
        done = apply((part for part in parts if not isinstance(part, Source)), self.batch)
        kept = {name: _packed(done[name]) for name in columns}
        self.candidates.clear_cache()
        return replace(self, batch=self.batch.with_columns(kept))

    def with_score_alone(self) -> Self:
        return replace(self, batch=replace(self.batch, columns={SCORE: self.batch.columns[SCORE]}))


def _packed(values: Floats) -> Column:
    """Most columns have few distinct values, and then a byte or two can stand for each."""
    levels = np.unique(values)
    if len(levels) >= 1 << 16:
        return values.view
    codes = np.searchsorted(levels, values).astype(np.min_scalar_type(len(levels)))
    return lambda: levels.take(codes)


def cut_into_folds(training: Training, start: Start) -> list[Shard]:
    """Copies of one text share a fold, or each would give away the other's labels."""
    folds: list[list[Document]] = [[] for _ in range(FOLDS)]
    numbers: dict[tuple[str, str], int] = {}
    for document in training.labelled:
        number = numbers.setdefault((document.title, document.text), len(numbers))
        folds[number % FOLDS].append(document)
    numbered = enumerate([*folds, training.valid])
    return [
        Shard.of(fold, start(batch)) for fold, members in numbered for batch in batches(members)
    ]


def described(
    shards: Sequence[Shard],
    background: Sequence[CorpusCounts],
    parts: Sequence[Part],
    columns: Sequence[str],
    least: int,
) -> tuple[list[Shard], CorpusCounts, LabelRates]:
    """Shards with columns that come from the counts of all other folds, and the full counts."""
    folds = {
        shard.fold: [other for other in shards if other.fold == shard.fold] for shard in shards
    }
    counts = {fold: _counts(members) for fold, members in folds.items() if fold != VALID}
    corpus = CorpusCounts.merge([*background, *(own for own, _ in counts.values())]).pruned(least)
    labels = LabelRates.merge([own for _, own in counts.values()]).pruned(least)
    done = []
    for fold, members in folds.items():
        other_corpus, other_labels = corpus, labels
        if fold in counts:
            other_corpus = corpus.without(counts[fold][0]).pruned(least)
            other_labels = labels.without(counts[fold][1]).pruned(least)
        blind = (Corpus(other_corpus), *parts, other_labels)
        done += [shard.through(blind, columns) for shard in members]
    return done, corpus, labels


def _counts(shards: Sequence[Shard]) -> tuple[CorpusCounts, LabelRates]:
    return (
        CorpusCounts.merge([CorpusCounts.of(shard.candidates) for shard in shards]),
        LabelRates.merge([LabelRates.of(shard.candidates, shard.gold) for shard in shards]),
    )
