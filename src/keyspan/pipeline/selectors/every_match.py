"""Every present candidate with the score 1, the most often mentioned first."""

from collections.abc import Collection
from itertools import pairwise

from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.rows import keyphrase_at


class EveryMatch(Selector):
    def reads(self) -> Collection[str]:
        return ()

    def select(self, batch: Batch) -> Lists:
        candidates, most = batch.candidates, batch.limits.present
        order = candidates.ranking(candidates.count.astype(float)).tolist()
        bounds = candidates.bounds.tolist()
        return [
            [
                keyphrase_at(batch, row, 1.0, True)
                for row in order[first:last][: None if most == "auto" else most]
            ]
            for first, last in pairwise(bounds)
        ]
