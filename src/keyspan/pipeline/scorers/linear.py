"""A weighted sum of columns, such as the blend of two scores."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Scorer


@dataclass(frozen=True)
class Linear(Scorer):
    columns: tuple[str, ...]
    weights: Floats  # shape (2, columns + 1): for present and for absent rows, the constant last

    def reads(self) -> Collection[str]:
        return self.columns

    def score(self, batch: Batch) -> Floats:
        *weights, constant = self.weights[batch.pool.is_absent.astype(int)].T
        terms = zip(weights, self.columns, strict=True)
        return sum(weight * np.nan_to_num(batch[name]) for weight, name in terms) + constant

    def to_arrays(self) -> dict[str, Array]:
        return {"columns": np.array(self.columns), "weights": self.weights}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(tuple(arrays["columns"].tolist()), arrays["weights"])
