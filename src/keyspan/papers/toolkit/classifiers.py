"""The four classifiers, on scikit-learn, with WEKA's defaults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logit, ndtr, ndtri

from keyspan.arrays import Array, Bools, Floats
from keyspan.papers.decision_trees import LEAF, Trees

_CONFIDENCE = 0.25
_ROUNDS = 10
_FOREST = 100


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    jobs: int = 1
    leaf: int = 1  # the fewest rows in a leaf, beyond each classifier's own minimum
    gold_weight: float = 1  # of a keyphrase's row, for the trees that pruning would collapse


@dataclass(frozen=True)
class NaiveBayes:
    """Gaussian, on values rounded to the mean gap between a feature's distinct values."""

    gap: Floats
    mean: Floats  # a row for each class
    deviation: Floats
    prior: Floats

    def log_odds(self, rows: Floats) -> Floats:
        distance = abs(np.rint(rows / self.gap) * self.gap - self.mean[:, None])
        near, far = (
            (-distance + side * self.gap) / self.deviation[:, None] for side in (0.5, -0.5)
        )
        likelihood = np.log(np.maximum(ndtr(near) - ndtr(far), 1e-75)).sum(axis=2)
        return likelihood[1] - likelihood[0] + self.prior

    def to_arrays(self) -> dict[str, Array]:
        return {f"bayes.{name}": np.asarray(array) for name, array in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(*(arrays[f"bayes.{name}"] for name in cls.__dataclass_fields__))


@dataclass(frozen=True)
class TreeVote:
    trees: Trees

    def log_odds(self, rows: Floats) -> Floats:
        return logit(self.trees.predict(rows).round(9).clip(1e-6, 1 - 1e-6))

    def to_arrays(self) -> dict[str, Array]:
        return self.trees.to_arrays()


Classifier = NaiveBayes | TreeVote


def classifier_from_arrays(arrays: Mapping[str, Array]) -> Classifier:
    if "bayes.gap" in arrays:
        return NaiveBayes.from_arrays(arrays)
    return TreeVote(Trees.from_arrays(arrays))


def naive_bayes(rows: Floats, is_gold: Bools, settings: Settings) -> Classifier:
    gaps = np.array([len(np.unique(values)) - 1 for values in rows.T])
    gap = np.where(gaps > 0, np.ptp(rows, axis=0) / np.maximum(gaps, 1), 0.01)
    rounded = np.rint(rows / gap) * gap
    classes = [rounded[is_gold == kind] if kind in is_gold else rounded for kind in (False, True)]
    return NaiveBayes(
        gap,
        np.array([members.mean(axis=0) for members in classes]),
        np.maximum([members.std(axis=0) for members in classes], gap / 6),
        np.log((is_gold.sum() + 1) / ((~is_gold).sum() + 1)),
    )


def c45(rows: Floats, is_gold: Bools, settings: Settings) -> Classifier:
    return TreeVote(_pruned_tree(rows, is_gold, _first_weights(is_gold, settings), settings))


def random_forest(rows: Floats, is_gold: Bools, settings: Settings) -> Classifier:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(
        _FOREST,
        criterion="entropy",
        max_features=rows.shape[1].bit_length(),
        min_samples_leaf=settings.leaf,
        random_state=settings.seed,
        n_jobs=settings.jobs,
    )
    return TreeVote(Trees.weighted(list(map(Trees.from_sklearn, forest.fit(rows, is_gold)))))


def adaboost(rows: Floats, is_gold: Bools, settings: Settings) -> Classifier:
    """AdaBoost.M1 by reweighting. scikit-learn's cannot prune the trees that it boosts."""
    weights = _first_weights(is_gold, settings)
    if settings.leaf > 1:  # boosting soon fits the noise of small leaves
        settings = replace(settings, leaf=8 * settings.leaf)
    trees, says = [], []
    for _ in range(_ROUNDS):
        tree = _pruned_tree(rows, is_gold, weights, settings)
        wrong = (tree.predict(rows) > 0.5) != is_gold
        error = weights[wrong].sum() / weights.sum()
        if not 0 < error < 0.5:
            break
        trees.append(replace(tree, value=(tree.value > 0.5).astype(float)))
        says.append(np.log((1 - error) / error))
        weights = np.where(wrong, weights * (1 - error) / error, weights)
        weights *= len(weights) / weights.sum()
    return TreeVote(Trees.weighted(trees, says) if trees else tree)


CLASSIFIERS: dict[str, Callable[[Floats, Bools, Settings], Classifier]] = {
    "nb": naive_bayes,
    "j48": c45,
    "rf": random_forest,
    "adaboost": adaboost,
}


def _first_weights(is_gold: Bools, settings: Settings) -> Floats:
    weights = np.where(is_gold, settings.gold_weight, 1.0)
    return weights / weights.mean()


def _pruned_tree(rows: Floats, is_gold: Bools, weights: Floats, settings: Settings) -> Trees:
    """C4.5's pruning: a subtree gives way to a leaf that is expected to make no more errors."""
    from sklearn.tree import DecisionTreeClassifier

    grown = DecisionTreeClassifier(
        criterion="entropy",
        min_weight_fraction_leaf=min((max(settings.leaf, 2) - 1e-6) / len(rows), 0.5),
        random_state=settings.seed,
    ).fit(rows, is_gold, weights)
    tree = Trees.from_sklearn(grown)
    size = grown.tree_.weighted_n_node_samples
    errors = expected_errors(size, size * np.minimum(tree.value, 1 - tree.value))
    for node in np.flatnonzero(tree.left != LEAF)[::-1]:  # children come after their parent
        below = errors[tree.left[node]] + errors[tree.right[node]]
        if errors[node] <= below + 0.1:
            tree.left[node] = tree.right[node] = LEAF
        else:
            errors[node] = below
    return tree


def expected_errors(size: Floats, wrong: Floats) -> Floats:
    """The upper confidence limit on the errors of leaves with `wrong` of `size` rows wrong."""
    z = ndtri(1 - _CONFIDENCE)

    def limit(errors: Floats) -> Floats:
        rate = np.minimum((errors + 0.5) / size, 1)
        spread = z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
        return size * (rate + z**2 / (2 * size) + spread) / (1 + z**2 / size)

    # The normal approximation fails below one error, so C4.5 interpolates from the exact limit.
    flawless = size * (1 - _CONFIDENCE ** (1 / size))
    few = flawless + wrong * (limit(np.ones_like(size)) - flawless)
    return np.where(wrong < 1, few, limit(wrong))
