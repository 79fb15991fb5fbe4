"""The score of the model that training started from, kept for the scorers that follow it."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import FeatureGroup, Features


class BaseScore(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "base_score": "",
    }
    DTYPE = np.float64

    def reads(self) -> Collection[str]:
        return (SCORE,)

    def describe(self, batch: Batch) -> Features:
        return {"base_score": batch.score}
