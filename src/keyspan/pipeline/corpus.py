"""The part that holds a model's corpus counts, for the parts after it to read."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from keyspan.arrays import Array, Arrays
from keyspan.corpus.counts import CorpusCounts
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Part


@dataclass(frozen=True)
class Corpus(Part):
    counts: CorpusCounts

    def apply(self, batch: Batch) -> Batch:
        return replace(batch, counts=self.counts)

    def to_arrays(self) -> dict[str, Array]:
        return self.counts.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(CorpusCounts.from_arrays(arrays))
