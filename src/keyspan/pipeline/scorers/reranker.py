"""A large forest that scores again the best few of each document's candidates."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.options import SWITCH, Option
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees

SHORTLIST = 50
_LEAST = -3.5  # log odds
_NEARLY_ALL = 0.9  # of the rows: picking them out costs more than scoring the rest
RANK = "first_stage_rank"


@dataclass(frozen=True)
class Reranker(BoostedTrees):
    """The other rows keep their score."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "shortlist": Option(SHORTLIST, 1, 10_000),
        "notes": SWITCH,
        "prose": SWITCH,
        "least": Option(_LEAST, -1000.0, 0.0),
    }

    shortlist: int = SHORTLIST
    notes: int = 1  # whether it takes them
    prose: int = 1
    least: float = _LEAST  # the first score of what it takes in prose

    def reads(self) -> Collection[str]:
        return (*self.forest.reads, SCORE, RANK)

    def score(self, batch: Batch) -> Floats:
        scores = batch.score.copy()
        rows = np.flatnonzero(self._takes(batch))
        if len(rows):
            rows = rows[batch[RANK][rows] < self.shortlist]
            columns = {name: batch[name] for name in self.forest.reads}
            if len(rows) > _NEARLY_ALL * len(scores):
                scores[rows] = self.forest.score(columns, len(scores))[rows]
            else:
                columns = {name: column.take(rows) for name, column in columns.items()}
                scores[rows] = self.forest.score(columns, len(rows))
        return scores

    def _takes(self, batch: Batch) -> Bools:
        """In prose, pass over what the first stage rules out: half of a shortlist."""
        in_prose = (batch.score > self.least) & bool(self.prose)
        return np.where(batch.candidates.in_note, bool(self.notes), in_prose)
