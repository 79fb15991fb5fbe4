"""From each feature's effect on every row to the few reasons that are given for a phrase."""

from collections.abc import Iterable, Mapping

import numpy as np

from keyspan.arrays import Floats, Ints
from keyspan.document import Reason

_MOST_REASONS = 4

Effects = Mapping[str, Floats]  # of the shape (rows,), by the feature's plain words


def strongest(effects: Effects, row: int, others: Iterable[Reason] = ()) -> tuple[Reason, ...]:
    own = (Reason(words, round(float(effect[row]), 3)) for words, effect in effects.items())
    telling = (reason for reason in (*own, *others) if abs(reason.effect) > 0)
    return tuple(sorted(telling, key=lambda reason: -abs(reason.effect))[:_MOST_REASONS])


def typical(values: Floats, document: Ints) -> Floats:
    """For each row, the lower median of its document's values. All have the shape (rows,)."""
    sizes = np.bincount(document)
    middle = np.cumsum(sizes) - sizes + (sizes - 1) // 2
    return values[np.lexsort((values, document))[middle[document]]]
