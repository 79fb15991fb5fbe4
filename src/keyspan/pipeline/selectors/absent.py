"""Keyphrases that are not in the text, added to those of the passes before."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import probability
from keyspan.document import Keyphrase
from keyspan.options import PROBABILITY, Option
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.selectors.rows import keyphrase_at
from keyspan.text.same_term import closed_form

_HOPELESS = 0.001  # such a phrase would only pad the list


@dataclass(frozen=True)
class Absent(Selector):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"threshold": PROBABILITY}

    threshold: float

    def select(self, batch: Batch) -> Lists:
        scores, document, most = probability(batch.score), batch.pool.document, batch.limits.absent
        rows = np.flatnonzero(batch.pool.is_absent & (scores >= min(_HOPELESS, self.threshold)))
        rows = rows[np.lexsort((-scores[rows], document[rows]))]
        rank = np.arange(len(rows)) - np.searchsorted(document[rows], document[rows])
        selected = scores >= self.threshold
        added: Lists = [[] for _ in batch.documents]
        for row in rows[selected[rows] if most == "auto" else rank < most].tolist():
            added[document[row]].append(
                keyphrase_at(batch, row, scores.item(row), selected.item(row))
            )
        pairs = zip(batch.selected or [()] * len(added), added, strict=True)
        return [_merged(earlier, own, batch.tokens.language) for earlier, own in pairs]


def _merged(earlier: Sequence[Keyphrase], added: list[Keyphrase], language: str) -> list[Keyphrase]:
    """A later round of training has the last word on a phrase."""
    absent = [keyphrase for keyphrase in earlier if not keyphrase.present]
    if not absent or not added:
        return [*earlier, *added]
    keys = [closed_form(keyphrase.phrase, language) for keyphrase in (*absent, *added)]
    distinct = dict(zip(keys, (*absent, *added), strict=True)).values()
    return [
        *(keyphrase for keyphrase in earlier if keyphrase.present),
        *sorted(distinct, key=lambda keyphrase: -keyphrase.score),
    ]
