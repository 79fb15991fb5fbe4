"""Choosing features, a classifier and its threshold by cross-validation over documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from keyspan.arrays import Bools, Floats
from keyspan.methods.base import Report, Training
from keyspan.methods.toolkit.classifiers import CLASSIFIERS, Classifier, Settings
from keyspan.methods.toolkit.feature_selection import select_features
from keyspan.methods.toolkit.statistics import NAMES
from keyspan.methods.toolkit.table import Rows

_FOLDS = 3
_ROWS_A_LEAF = 1 / 500  # of all rows
_WEIGHTED_GOLD = 0.1  # the least share of the weight that keyphrases get


@dataclass(frozen=True)
class Trial:
    classifier: str
    features: list[int]
    threshold: float  # log odds
    f1: float


def choose(
    table: Sequence[Rows], valid: Sequence[Rows], training: Training
) -> tuple[list[int], Classifier, float, Report]:
    """The features, the classifier fitted on all rows, its threshold, and how each one did."""
    rows, is_gold = _stacked(table)
    settings = _settings(is_gold, training)
    splits = [(table, valid)] if valid else _folds(table)

    def attempt(classifier: str, features: list[int]) -> Trial:
        training.announce(f"Trying {classifier} on {len(features)} of the features")
        scores, held_gold = [np.zeros(0)], [np.zeros(0, bool)]
        for known, held in splits:
            (known_rows, known_gold), (held_rows, gold) = _stacked(known), _stacked(held)
            fitted = CLASSIFIERS[classifier](known_rows[:, features], known_gold, settings)
            scores.append(fitted.log_odds(held_rows[:, features]))
            held_gold.append(gold)
        given = training.options["threshold"]
        cut = _threshold(np.concatenate(scores), np.concatenate(held_gold), given)
        return Trial(classifier, features, *cut)

    selected, asked = select_features(rows, is_gold), training.options["classifier"]
    trials = {name: attempt(name, selected) for name in CLASSIFIERS if asked in (name, "auto")}
    if asked == "auto":  # a forest can use what selection discards as redundant
        trials["rf on all features"] = attempt("rf", list(range(len(NAMES))))
    name, best = max(trials.items(), key=lambda named: named[1].f1)
    report = {
        "rows": len(rows),
        "features": [NAMES[feature] for feature in selected],
        "classifiers": {name: round(100 * one.f1, 2) for name, one in trials.items() if splits},
        "classifier": name,
        "threshold": round(float(expit(best.threshold)), 4),
    }
    classifier = CLASSIFIERS[best.classifier](rows[:, best.features], is_gold, settings)
    return best.features, classifier, best.threshold, report


def _stacked(table: Sequence[Rows]) -> tuple[Floats, Bools]:
    return (
        np.concatenate([rows.statistics for rows in table]),
        np.concatenate([rows.is_gold for rows in table]),
    )


def _folds(table: Sequence[Rows]) -> list[tuple[Sequence[Rows], Sequence[Rows]]]:
    usable = [rows for rows in table if rows.phrases]
    return [
        (
            [rows for index, rows in enumerate(usable) if index % _FOLDS != fold],
            usable[fold::_FOLDS],
        )
        for fold in range(_FOLDS if len(usable) >= _FOLDS else 0)
    ]


def _settings(is_gold: Bools, training: Training) -> Settings:
    """A threshold can be tuned only on graded scores, which pure or pruned-away leaves lack."""
    seed = training.options["seed"]
    if training.options["threshold"] != "auto":
        return Settings(seed, training.workers.jobs)
    weight = max(1, _WEIGHTED_GOLD / (1 - _WEIGHTED_GOLD) * (~is_gold).sum() / is_gold.sum())
    return Settings(seed, training.workers.jobs, max(1, int(_ROWS_A_LEAF * len(is_gold))), weight)


def _threshold(scores: Floats, is_gold: Bools, given: float | str) -> tuple[float, float]:
    """The user's threshold or else the best one, with the F1 of the rows that score above it."""
    distinct = np.unique(scores)
    thresholds = (distinct[1:] + distinct[:-1]) / 2
    if given != "auto" or not len(thresholds) or not is_gold.any():
        thresholds = np.array([0.0 if given == "auto" else logit(given)])
    selected, right = (
        len(some) - np.searchsorted(np.sort(some), thresholds, side="right")
        for some in (scores, scores[is_gold])
    )
    f1 = 2 * right / np.maximum(selected + is_gold.sum(), 1)
    return float(thresholds[np.argmax(f1)]), float(f1.max())
