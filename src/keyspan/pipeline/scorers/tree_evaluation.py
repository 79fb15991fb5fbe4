"""Sending many examples down many trees at once.

Each example is one bit, so one AND takes 64 of them along a branch, and all trees descend
together, a level at a time.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from keyspan.arrays import Bools, Floats, Ints

Bits = NDArray[np.uint64]  # shape (comparisons or nodes, words): a bit for each example

_LARGEST = float(np.finfo(np.float32).max)


class Tests:
    """The distinct comparisons of a forest. `rows` tells which of them each of its tests is."""

    def __init__(self, feature: Ints, threshold: Floats, nan_left: Bools) -> None:
        threshold = threshold.clip(-_LARGEST, _LARGEST)
        rounded = threshold.astype(np.float32)
        rounded = np.where(rounded > threshold, np.nextafter(rounded, -np.inf), rounded)
        group = 2 * feature + nan_left
        pairs, self.rows = np.unique(group + 1j * rounded.astype(float), return_inverse=True)
        self._nan_left = pairs.real % 2 == 1
        self._thresholds = {
            divmod(code, 2): pairs.imag[pairs.real == code, None].astype(np.float32)
            for code in sorted(set(group.tolist()))
        }

    def go_left(self, features: Mapping[int, Floats], examples: int) -> Bits:
        """NaN fails every comparison, so where it goes left the opposite one is made."""
        passed = np.zeros((len(self._nan_left), 8 * -(examples // -64)), np.uint8)
        row = 0
        for (feature, nan_left), thresholds in self._thresholds.items():
            compare = np.greater if nan_left else np.less_equal
            bits = np.packbits(compare(features[feature], thresholds), axis=1)
            passed[row : row + len(bits), : bits.shape[1]] = bits
            row += len(bits)
        left = passed.view(np.uint64)
        return np.invert(left, out=left, where=self._nan_left[:, None])


class TreeEvaluation:
    """Trees with their nodes numbered level by level, from 1. Node 0 is never reached."""

    def __init__(self, splits: Ints, tests: Ints, last: Ints) -> None:
        """The node over the leaves `i` to `j` of a tree has its right branch begin at the leaf
        `splits[tree, i, j]`, and `tests[tree, that leaf]` decides. `last` is each tree's last leaf.
        """
        self._bits = int(last.max()).bit_length()
        self._leaves = np.zeros((1 << self._bits, len(last)), np.int64)
        self._levels: list[tuple[Ints, Ints, int]] = []
        self._nodes = 1
        tree, first = np.arange(len(last)), np.zeros_like(last)
        while len(tree):
            nodes = self._nodes + np.arange(len(tree))
            self._nodes += len(tree)
            forks = first < last
            self._leaves[first[~forks], tree[~forks]] = nodes[~forks]
            tree, first, last = tree[forks], first[forks], last[forks]
            middle = splits[tree, first, last]
            self._levels.append((nodes[forks], tests[tree, middle], self._nodes))
            tree, first, last = (
                np.tile(tree, 2),
                np.append(first, middle),
                np.append(middle - 1, last),
            )

    def leaves(self, go_left: Bits) -> Ints:
        """Shape (trees, 64 × words): the number of the leaf that each example reaches."""
        trees, words = self._leaves.shape[1], go_left.shape[1]
        reached = np.empty((self._nodes, words), np.uint64)
        reached[0], reached[1 : trees + 1] = 0, ~np.uint64(0)
        for forks, tests, children in self._levels:
            here = reached.take(forks, axis=0)
            left, right = reached[children : children + 2 * len(forks)].reshape(2, -1, words)
            np.bitwise_and(here, go_left.take(tests, axis=0), out=left)
            np.bitwise_xor(here, left, out=right)

        # A leaf in the upper half sets the highest bit of the number; then the halves are folded.
        at_leaf = reached.take(self._leaves, axis=0)
        numbers = np.zeros((trees, 8 * words), np.uint64)  # eight to a word
        for _ in range(self._bits):
            lower, upper = at_leaf.reshape(2, -1, trees, words)
            bit = np.bitwise_or.reduce(upper).view(np.uint8)
            numbers += numbers
            numbers += np.unpackbits(bit, axis=1).view(np.uint64)
            at_leaf = np.bitwise_or(lower, upper, out=lower)
        return numbers.view(np.uint8)
