"""The mean vote of unpruned trees, as Maui scores."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats
from keyspan.papers.decision_trees import Trees
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Scorer


@dataclass(frozen=True)
class BaggedTrees(Scorer):
    columns: tuple[str, ...]
    trees: Trees

    def reads(self) -> Collection[str]:
        return self.columns

    def score(self, batch: Batch) -> Floats:
        rows = batch.matrix(self.columns)
        # Few trees tie often; the first column, which stays far below a vote, breaks the ties.
        return self.trees.predict(rows) + 1e-5 * rows[:, 0]

    def to_arrays(self) -> dict[str, Array]:
        return {"columns": np.array(self.columns)} | self.trees.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(tuple(arrays["columns"].tolist()), Trees.from_arrays(arrays))
