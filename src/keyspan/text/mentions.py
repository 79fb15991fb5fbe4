"""Where terms stand in a batch of tokens, and which of those places overlap."""

from typing import NamedTuple, Self

import numpy as np

from keyspan.arrays import Bools, Ints, stable_order


class Mentions(NamedTuple):
    """Runs of tokens, each with the number of what it names."""

    number: Ints
    start: Ints
    stop: Ints

    def where(self, rows: Ints | Bools) -> Self:
        chosen = np.flatnonzero(rows) if rows.dtype == bool else rows
        return type(self)(*(column.take(chosen) for column in self))

    def inside_longer(self, groups: Ints) -> Bools:
        """Tell which lie inside a longer one of their own group. Those of group -1 never do."""
        sizes = self.stop - self.start
        long = np.flatnonzero((sizes > 1) & (groups >= 0))
        if not len(long):
            return np.zeros(len(sizes), bool)
        # For each group and token, the longest run that starts there and lies inside a longer one.
        width = int(self.stop.max())
        room = np.zeros((int(groups.max()) + 2) * width, np.int16)
        places = (groups.astype(np.int64) + 1) * width + self.start
        first, size = places[long], sizes[long].astype(np.int16)
        np.maximum.at(room, first, size - np.int16(1))
        for offset in range(1, int(size.max())):
            first, size = first[size > offset], size[size > offset]
            np.maximum.at(room, first + offset, size - np.int16(offset))
        return room.take(places) >= sizes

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
