"""Present phrases by their probability, selected above a threshold that training set."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import probability
from keyspan.options import PROBABILITY, SWITCH, Option
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Found, Selector
from keyspan.pipeline.selectors.present import select


@dataclass(frozen=True)
class Threshold(Selector):
    """A document's best phrase is selected even if it is below the threshold."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {"threshold": PROBABILITY, "nested": SWITCH}

    threshold: float = 0.25
    nested: int = 0  # whether a part of a keyphrase is often a keyphrase too

    def select(self, batch: Batch) -> Found:
        scores = probability(batch.present_score)
        least = np.minimum(self.threshold, batch.candidates.best_in_document(scores))
        return select(batch, scores, scores >= least, batch.limits.present, bool(self.nested))
