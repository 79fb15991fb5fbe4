"""One list by score, whether or not the text names a concept."""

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
class Ranked(Selector):
    """A document's best concept is selected even if it is below the threshold."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {"threshold": PROBABILITY}

    threshold: float

    def select(self, batch: Batch) -> Lists:
        scores, document, limits = probability(batch.score), batch.pool.document, batch.limits
        rows = np.lexsort((-scores, document))
        bounds = np.searchsorted(document[rows], np.arange(len(batch.documents) + 1))
        selected = scores >= self.threshold
        selected[rows[bounds[:-1][np.diff(bounds) > 0]]] = True
        is_absent, lists = batch.pool.is_absent, []
        for own in np.split(rows, bounds[1:-1]):
            if limits.absent != "auto":
                own = own[~is_absent[own] | (np.cumsum(is_absent[own]) <= limits.absent)]
            own = own[selected[own]] if limits.present == "auto" else own[: limits.present]
            lists.append(
                [
                    keyphrase_at(batch, row, scores.item(row), selected.item(row))
                    for row in own.tolist()
                ]
            )
        return lists
