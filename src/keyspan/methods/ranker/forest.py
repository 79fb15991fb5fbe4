"""Boosted trees as plain arrays, scored with NumPy.

LightGBM grows them, but takes over a second to import and walks each tree node by node. Here
every failed test rules out the leaves on its left, and a tree's answer is its leftmost leaf that
remains (QuickScorer, Lucchese et al. 2015). That is one table row and one AND for each feature.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from keyspan.text.tokens import Array

MOST_LEAVES = 32
_ALL_LEAVES = 0xFFFFFFFF
_CELLS_IN_CACHE = 1 << 16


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
        trees, rows = len(self.leaves), features.shape[1]
        scores = np.zeros(rows)
        bins = [np.searchsorted(cuts, features[feature]) for feature, cuts, _ in self._tables]
        first_leaf = np.arange(trees) * MOST_LEAVES - 1
        step = _CELLS_IN_CACHE // max(trees, 1) + 1
        for start in range(0, rows, step):
            block = slice(start, min(start + step, rows))
            remaining = np.full((block.stop - start, trees), _ALL_LEAVES, np.uint32)
            for (_, _, masks), chosen in zip(self._tables, bins, strict=True):
                remaining &= masks.take(chosen[block], axis=0)
            leaf = first_leaf + np.bitwise_count(remaining ^ (remaining - np.uint32(1)))
            scores[block] = self.leaves.take(leaf).sum(axis=1)
        return scores

    @cached_property
    def _tables(self) -> list[tuple[int, Array, Array]]:
        """For each feature, its thresholds and the leaves that remain between each two."""
        tables = []
        for feature in np.unique(self.feature):
            tests = self.feature == feature
            cuts, passed = np.unique(self.threshold[tests], return_inverse=True)
            masks = np.full((len(cuts) + 1, len(self.leaves)), _ALL_LEAVES, np.uint32)
            np.bitwise_and.at(masks, (passed + 1, self.tree[tests]), self.remaining[tests])
            tables.append((int(feature), cuts, np.bitwise_and.accumulate(masks, axis=0)))
        return tables

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(*(arrays[f"{name}.{field.name}"] for field in fields(cls)))
