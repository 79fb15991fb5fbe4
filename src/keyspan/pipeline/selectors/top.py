"""For a method without a threshold: scores as shares of the best, and the top five selected."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np

from keyspan.options import SWITCH, Option
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.fragments import without_fragments
from keyspan.pipeline.selectors.present import select

_SELECTED = 5


@dataclass(frozen=True)
class Top(Selector):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"fragments": SWITCH}

    fragments: int = 0  # whether they stay

    def select(self, batch: Batch) -> Lists:
        scores, most = batch.present_score, batch.limits.present
        shares = scores / np.maximum(batch.candidates.best_in_document(scores), 1e-9)
        exempt = np.full(len(scores), bool(self.fragments))
        ranking = batch.candidates.ranking(shares)
        best = partial(without_fragments, batch.candidates, exempt=exempt)
        return [
            [replace(keyphrase, selected=rank < _SELECTED) for rank, keyphrase in enumerate(found)]
            for found in select(
                batch, shares, exempt, _SELECTED if most == "auto" else most, ranking, best
            )
        ]
