"""Decision trees of any depth as plain arrays, so that scikit-learn's need no pickle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Floats, Ints

LEAF = -1


@dataclass(frozen=True)
class Trees:
    """Every array but `roots` has the shape (nodes,). The result is the sum of the trees."""

    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    value: Floats

    @classmethod
    def from_sklearn(cls, estimator: Any) -> Self:
        """One tree, whose value is the share of the class True."""
        tree = estimator.tree_
        share = tree.value[:, 0, :] @ estimator.classes_.astype(float)
        left, right = tree.children_left.copy(), tree.children_right.copy()
        return cls(np.zeros(1, int), tree.feature.copy(), tree.threshold.copy(), left, right, share)

    @classmethod
    def weighted(cls, trees: Sequence[Self], weights: Sequence[float] | None = None) -> Self:
        """The weighted mean of single trees."""
        shares = np.ones(len(trees)) if weights is None else np.array(weights)
        roots = np.cumsum([0, *(len(tree.value) for tree in trees[:-1])])

        def children(side: str) -> Ints:
            own = [getattr(tree, side) for tree in trees]
            moved = (
                np.where(children == LEAF, LEAF, children + root)
                for children, root in zip(own, roots, strict=True)
            )
            return np.concatenate(list(moved)).astype(np.int32)

        values = zip(trees, shares / shares.sum(), strict=True)
        return cls(
            roots,
            np.concatenate([tree.feature for tree in trees]).astype(np.int8),
            np.concatenate([tree.threshold for tree in trees]),
            children("left"),
            children("right"),
            np.concatenate([tree.value * share for tree, share in values]),
        )

    def predict(self, rows: Floats) -> Floats:
        """`rows` has the shape (examples, features)."""
        rows = rows.astype(np.float32)  # as scikit-learn compares them
        total = np.zeros(len(rows))
        for root in self.roots:
            row, node = np.arange(len(rows)), np.full(len(rows), root)
            while len(row):
                done = self.left[node] == LEAF
                total[row[done]] += self.value[node[done]]
                row, node = row[~done], node[~done]
                low = rows[row, self.feature[node]] <= self.threshold[node]
                node = np.where(low, self.left[node], self.right[node])
        return total

    def to_arrays(self) -> dict[str, Array]:
        return {f"trees.{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(*(arrays[f"trees.{field.name}"] for field in fields(cls)))
