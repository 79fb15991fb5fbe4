"""A forest that scores every row: a ranker's first stage, or its ranking of absent phrases."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

from keyspan.arrays import Array, Arrays, Floats
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Scorer
from keyspan.pipeline.scorers.forest import Forest


@dataclass(frozen=True)
class BoostedTrees(Scorer):
    forest: Forest

    def reads(self) -> Collection[str]:
        return self.forest.reads

    def score(self, batch: Batch) -> Floats:
        return self.forest.score({name: batch[name] for name in self.forest.reads}, len(batch.pool))

    def to_arrays(self) -> dict[str, Array]:
        return self.forest.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(Forest.from_arrays(arrays), **options)
