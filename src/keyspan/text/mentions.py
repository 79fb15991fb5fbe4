"""Which mentions of a vocabulary count. The workbench and `extract --vocabulary` share it."""

from typing import NamedTuple, Self

import numpy as np

from keyspan.arrays import Bools, Ints, stable_order
from keyspan.text.negation import is_denied


class Mentions(NamedTuple):
    """Runs of tokens, each with the number of what it names."""

    number: Ints
    start: Ints
    stop: Ints

    def where(self, rows: Ints | Bools) -> Self:
        chosen = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(column.take(chosen) for column in self))

    def denied(self, denials: Ints, roles: Ints | None = None) -> Bools:
        """Tell which do not count. `roles` has a `TermRole` for each number."""
        own_roles = None if roles is None else roles[self.number]
        return is_denied(denials, self.start, self.stop, own_roles)

    def longest(self) -> Self:
        """Those that no longer one overlaps; of equals, the earlier."""
        sizes = self.stop - self.start
        taken, kept = np.zeros(self.stop.max(initial=0), bool), np.zeros(len(sizes), bool)
        for size in range(sizes.max(initial=0), 0, -1):
            rows = np.flatnonzero(sizes == size)
            if size > 1:
                rows = rows[stable_order(self.start[rows])]
            while len(rows):  # in a chain of overlaps, each round settles the first that is left
                start = self.start[rows]
                is_free = ~(taken[start] | taken[start + size - 1])
                rows, start = rows[is_free], start[is_free]
                leads = (np.diff(start, prepend=-size) >= size) | (size == 1)
                kept[rows[leads]] = True
                for extra in range(size):
                    taken[start[leads] + extra] = True
                rows = rows[~leads]
        return self.where(kept)
