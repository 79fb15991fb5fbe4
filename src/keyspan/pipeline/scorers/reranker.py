"""A large forest that scores again the best few of each document's candidates."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import Floats
from keyspan.options import SWITCH, Option
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees

SHORTLIST = 50
RANK = "first_stage_rank"


@dataclass(frozen=True)
class Reranker(BoostedTrees):
    """The other rows keep their score."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "shortlist": Option(SHORTLIST, 1, 10_000),
        "notes": SWITCH,
    }

    shortlist: int = SHORTLIST
    notes: int = 1  # on notes, a reranker of longer texts is no better than its first stage

    def reads(self) -> Collection[str]:
        return (*self.forest.reads, SCORE, RANK)

    def score(self, batch: Batch) -> Floats:
        scores = batch.score.copy()
        rows = np.flatnonzero(~batch.candidates.in_note | bool(self.notes))
        if len(rows):
            rows = rows[batch[RANK][rows] < self.shortlist]
            columns = {name: batch[name].take(rows) for name in self.forest.reads}
            scores[rows] = self.forest.score(columns, len(rows))
        return scores
