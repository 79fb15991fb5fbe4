"""The product of columns, for the baselines that learn nothing from labels."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Scorer


@dataclass(frozen=True)
class Product(Scorer):
    columns: tuple[str, ...]

    def reads(self) -> Collection[str]:
        return self.columns

    def score(self, batch: Batch) -> Floats:
        return np.nan_to_num(np.prod([batch[name] for name in self.columns], axis=0, dtype=float))

    def to_arrays(self) -> dict[str, Array]:
        return {"columns": np.array(self.columns)}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(tuple(arrays["columns"].tolist()))
