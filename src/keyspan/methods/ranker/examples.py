"""Labelled documents as examples to learn from, described without a look at their own labels."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document
from keyspan.methods.ranker.labels import LabelCounts
from keyspan.parallel import batches
from keyspan.text.candidates import Candidates, gold_pairs
from keyspan.text.tokens import Array

FOLDS = 10
VALID = FOLDS  # the fold of validation documents, which nothing is counted from


@dataclass
class Shard:
    """A batch of one fold. The arrays have an item, or a column, for each candidate."""

    fold: int
    candidates: Candidates
    gold_keys: Array
    is_gold: Array
    features: Array = field(init=False)
    earlier: Array = field(init=False)  # log odds from the base model
    chance: Array = field(init=False)  # from the trained model

    @property
    def documents(self) -> Sequence[Document]:
        return self.candidates.tokens.documents


def cut_into_folds(documents: Sequence[Document], language: str) -> list[Shard]:
    """Copies of one text share a fold, or each would give away the other's labels."""
    folds: list[list[Document]] = [[] for _ in range(FOLDS)]
    numbers: dict[tuple[str, str], int] = {}
    for document in documents:
        number = numbers.setdefault((document.title, document.text), len(numbers))
        folds[number % FOLDS].append(document)
    return [
        shard for fold, members in enumerate(folds) for shard in shards(members, fold, language)
    ]


def shards(documents: Sequence[Document], fold: int, language: str) -> list[Shard]:
    made = []
    for batch in batches(documents):
        candidates = Candidates(batch, language)
        owners, keys = gold_pairs(candidates)
        made.append(Shard(fold, candidates, keys, candidates.among(owners, keys)))
    return made


def count_folds(examples: Sequence[Shard]) -> dict[int, tuple[CorpusCounts, LabelCounts]]:
    counts = {}
    for fold in np.unique([shard.fold for shard in examples]).tolist():
        members = [shard for shard in examples if shard.fold == fold]
        counts[fold] = (
            CorpusCounts.merge([CorpusCounts.of(shard.candidates) for shard in members]),
            LabelCounts.merge(
                [LabelCounts.of(one.candidates, one.is_gold, one.gold_keys) for one in members]
            ),
        )
    return counts
