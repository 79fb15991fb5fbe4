"""Boosted trees as plain arrays, scored with NumPy.

LightGBM grows them, but takes over a second to import, and walks them one example at a time.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Bools, Floats, Ints, Strings
from keyspan.pipeline.scorers.tree_evaluation import Bits, Tests, TreeEvaluation

MOST_LEAVES = 32
_ALL_LEAVES = 0xFFFFFFFF
# Sizes that keep the work in the processor's cache.
_EXAMPLES_AT_ONCE = 24576
_TREES_AT_ONCE = 40
_FEW_WORDS = 12  # of 64 examples each: with so few, the calls cost more than the work


@dataclass(frozen=True)
class Forest:
    """`leaves` has the shape (trees, MOST_LEAVES), and the arrays after it the shape (tests,)."""

    columns: Strings  # the names that `feature` numbers
    leaves: Floats
    tree: Ints
    feature: Ints
    threshold: Floats
    nan_left: Bools  # whether a missing value goes with the low ones
    remaining: Ints  # a bit for each leaf that is still in reach when the value is higher

    @classmethod
    def from_lightgbm(cls, trees: list[dict[str, Any]], columns: Sequence[str]) -> Self:
        leaves = np.zeros((len(trees), MOST_LEAVES), np.float32)
        tests: list[tuple[int, int, float, bool, int]] = []

        def walk(tree: int, node: dict[str, Any], first: int) -> int:
            if "leaf_value" in node:
                leaves[tree, first] = node["leaf_value"]
                return first + 1
            middle = walk(tree, node["left_child"], first)
            left = (1 << middle) - (1 << first)
            # LightGBM takes NaN for 0 in a feature that was never missing in training.
            knows_nan = node["missing_type"] == "NaN"
            nan_left = node["default_left"] if knows_nan else node["threshold"] >= 0
            test = (tree, node["split_feature"], node["threshold"], nan_left, _ALL_LEAVES ^ left)
            tests.append(test)
            return walk(tree, node["right_child"], middle)

        for index, tree in enumerate(trees):
            walk(index, tree["tree_structure"], 0)
        owner, feature, threshold, nan_left, remaining = np.array(tests, float).reshape(-1, 5).T
        return cls(
            np.array(columns, str),
            leaves,
            owner.astype(np.int32),
            feature.astype(np.int32),
            threshold.copy(),
            nan_left.astype(bool),
            remaining.astype(np.uint32),
        )

    @cached_property
    def reads(self) -> dict[str, int]:
        """The names that some test looks at, with their numbers."""
        return {str(self.columns[number]): number for number in sorted(set(self.feature.tolist()))}

    def score(self, columns: Mapping[str, Floats], examples: int) -> Floats:
        """The sum of the trees. It and each column have the shape (examples,)."""
        features = {
            feature: np.asarray(columns[name], np.float32) for name, feature in self.reads.items()
        }
        scores = np.zeros(examples)
        for start in range(0, len(scores), _EXAMPLES_AT_ONCE):
            block = slice(start, start + _EXAMPLES_AT_ONCE)
            size = len(scores[block])
            go_left = self._tests.go_left(
                {feature: column[block] for feature, column in features.items()}, size
            )
            scores[block] = self._sum(go_left)[:size]
        return scores

    def _sum(self, go_left: Bits) -> Floats:
        """Trees are added in order either way, so that a score does not depend on the batch."""
        if go_left.shape[1] <= _FEW_WORDS:
            return np.take_along_axis(self.leaves, self._whole.leaves(go_left), 1).sum(axis=0)
        total = np.zeros(64 * go_left.shape[1], np.float32)
        reached = chain.from_iterable(part.leaves(go_left) for part in self._parts)
        for values, leaf in zip(self.leaves, reached, strict=True):
            total += values.take(leaf, mode="wrap")
        return total

    @cached_property
    def _tests(self) -> Tests:
        return Tests(self.feature, self.threshold, self.nan_left)

    @cached_property
    def _whole(self) -> TreeEvaluation:
        return TreeEvaluation(*self._shape())

    @cached_property
    def _parts(self) -> list[TreeEvaluation]:
        shape = self._shape()
        return [
            TreeEvaluation(*(array[start : start + _TREES_AT_ONCE] for array in shape))
            for start in range(0, len(self.leaves), _TREES_AT_ONCE)
        ]

    def _shape(self) -> tuple[Ints, Ints, Ints]:
        trees, left = len(self.leaves), ~self.remaining
        first = np.bitwise_count(left ^ (left - np.uint32(1))) - 1
        middle = first + np.bitwise_count(left)
        splits = np.zeros((trees, MOST_LEAVES, MOST_LEAVES), np.uint8)
        splits[self.tree, first, middle] = middle
        tests = np.zeros((trees, MOST_LEAVES), np.int64)
        tests[self.tree, middle] = self._tests.rows
        return np.maximum.accumulate(splits, axis=2), tests, np.bincount(self.tree, None, trees)

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(*(arrays[field.name] for field in fields(cls)))
