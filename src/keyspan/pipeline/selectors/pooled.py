"""Present and absent phrases of several sources, each kind with a threshold of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import probability
from keyspan.options import PROBABILITY, Option
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.rows import keyphrase_at


@dataclass(frozen=True)
class Pooled(Selector):
    """The best present phrase is always selected. Of equals, the one offered first comes first."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "present_threshold": PROBABILITY,
        "absent_threshold": PROBABILITY,
    }

    present_threshold: float
    absent_threshold: float

    def select(self, batch: Batch) -> Lists:
        scores, pool, is_absent = probability(batch.score), batch.pool, batch.pool.is_absent
        selected = scores >= np.where(is_absent, self.absent_threshold, self.present_threshold)
        found: Lists = [[] for _ in batch.documents]
        for row in np.lexsort((pool.first_offered, -scores, is_absent)).tolist():
            own = found[pool.document[row]]
            is_selected = selected.item(row) or not (own or is_absent[row])
            own.append(keyphrase_at(batch, row, scores.item(row), is_selected))
        return list(map(batch.limits.applied, found))
