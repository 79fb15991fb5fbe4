"""Boosted trees as plain arrays, scored with NumPy.

LightGBM grows them, but takes over a second to import, and walks them one example at a time.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from keyspan.methods.ranker.descent import Descent, Tests
from keyspan.text.tokens import Array

MOST_LEAVES = 32
_ALL_LEAVES = 0xFFFFFFFF
# Sizes that keep the work in the processor's cache.
_EXAMPLES_AT_ONCE = 16384
_TREES_AT_ONCE = 40
_FEW_WORDS = 4  # of 64 examples each: with so few, the calls cost more than the work


@dataclass(frozen=True)
class Forest:
    """`leaves` has a row for each tree; the other arrays have an item for each test."""

    leaves: Array
    tree: Array
    feature: Array
    threshold: Array
    remaining: Array  # a bit for each leaf that is still in reach when the value is higher

    @classmethod
    def from_lightgbm(cls, trees: list[dict[str, Any]]) -> Self:
        leaves = np.zeros((len(trees), MOST_LEAVES), np.float32)
        tests: list[tuple[int, int, float, int]] = []

        def walk(tree: int, node: dict[str, Any], first: int) -> int:
            if "leaf_value" in node:
                leaves[tree, first] = node["leaf_value"]
                return first + 1
            middle = walk(tree, node["left_child"], first)
            left = (1 << middle) - (1 << first)
            tests.append((tree, node["split_feature"], node["threshold"], _ALL_LEAVES ^ left))
            return walk(tree, node["right_child"], middle)

        for index, tree in enumerate(trees):
            walk(index, tree["tree_structure"], 0)
        owner, feature, threshold, remaining = np.array(tests, float).reshape(-1, 4).T
        return cls(
            leaves,
            owner.astype(np.int32),
            feature.astype(np.int32),
            threshold.copy(),
            remaining.astype(np.uint32),
        )

    def score(self, features: Array) -> Array:
        """The sum of the trees for each column of `features`."""
        scores = np.zeros(features.shape[1])
        for start in range(0, len(scores), _EXAMPLES_AT_ONCE):
            block = slice(start, start + _EXAMPLES_AT_ONCE)
            go_left = self._tests.go_left(features[:, block])
            scores[block] = self._sum(go_left)[: len(scores) - start]
        return scores

    def _sum(self, go_left: Array) -> Array:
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
        return Tests(self.feature, self.threshold)

    @cached_property
    def _whole(self) -> Descent:
        return Descent(*self._shape())

    @cached_property
    def _parts(self) -> list[Descent]:
        shape = self._shape()
        return [
            Descent(*(array[start : start + _TREES_AT_ONCE] for array in shape))
            for start in range(0, len(self.leaves), _TREES_AT_ONCE)
        ]

    def _shape(self) -> tuple[Array, Array, Array]:
        trees, left = len(self.leaves), ~self.remaining
        first = np.bitwise_count(left ^ (left - np.uint32(1))) - 1
        middle = first + np.bitwise_count(left)
        splits = np.zeros((trees, MOST_LEAVES, MOST_LEAVES), np.uint8)
        splits[self.tree, first, middle] = middle
        tests = np.zeros((trees, MOST_LEAVES), np.int64)
        tests[self.tree, middle] = self._tests.rows
        return np.maximum.accumulate(splits, axis=2), tests, np.bincount(self.tree, None, trees)

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))
