"""Choosing features, a classifier and its threshold by cross-validation over documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from keyspan.arrays import Bools, Floats
from keyspan.papers.toolkit.classifiers import CLASSIFIERS, Classifier, Settings
from keyspan.papers.toolkit.feature_selection import select_features
from keyspan.papers.toolkit.statistics import NAMES
from keyspan.papers.toolkit.table import Rows
from keyspan.training.base import Report, Training

_FOLDS = 3
_ROWS_A_LEAF = 1 / 500  # of all rows
_WEIGHTED_GOLD = 0.1  # the least share of the weight that keyphrases get

Scored = tuple[Floats, Bools]  # the log odds of held-out rows, and which are gold


@dataclass(frozen=True)
class Trial:
    classifier: str
    selects_features: bool
    threshold: float  # log odds
    f1: float


def choose(
    table: Sequence[Rows], valid: Sequence[Rows], training: Training
) -> tuple[list[int], Classifier, float, Report]:
    """The features, the classifier fitted on all rows, its threshold, and how each one did."""
    rows, is_gold = _stacked(table)
    settings = _settings(is_gold, training)
    splits = [(table, valid)] if valid else _folds(table)

    all_features = list(range(len(NAMES)))
    # Features are selected on each split's training rows alone, so that its score is a fair one.
    selections = [select_features(*_stacked(known)) for known, _ in splits]

    def attempt(classifier: str, selects: bool) -> Trial:
        training.announce(f"Trying {classifier} on {'the selected' if selects else 'all'} features")
        parts = []
        for (known, held), selection in zip(splits, selections, strict=True):
            features = selection if selects else all_features
            known_rows, known_gold = _stacked(known)
            fitted = CLASSIFIERS[classifier](known_rows[:, features], known_gold, settings)
            for part in filter(None, (held[n::_FOLDS] for n in range(_FOLDS)) if valid else [held]):
                held_rows, gold = _stacked(part)
                if len(gold):
                    parts.append((fitted.log_odds(held_rows[:, features]), gold))
        given = training.options["threshold"]
        return Trial(classifier, selects, _threshold(parts, given), _held_out_f1(parts, given))

    selected, asked = select_features(rows, is_gold), training.options["classifier"]
    trials = {name: attempt(name, True) for name in CLASSIFIERS if asked in (name, "auto")}
    if asked == "auto":  # a forest can use what selection discards as redundant
        trials["rf on all features"] = attempt("rf", False)
    name, best = max(trials.items(), key=lambda named: named[1].f1)
    report = {
        "rows": len(rows),
        "features": [NAMES[feature] for feature in selected],
        "classifiers": {name: round(100 * trial.f1, 2) for name, trial in trials.items() if splits},
        "classifier": name,
        "threshold": round(float(expit(best.threshold)), 4),
    }
    features = selected if best.selects_features else all_features
    classifier = CLASSIFIERS[best.classifier](rows[:, features], is_gold, settings)
    return features, classifier, best.threshold, report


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


def _threshold(parts: Sequence[Scored], given: float | str) -> float:
    """The user's threshold, or else the one that gives the best F1."""
    if given != "auto":
        return float(logit(given))
    if not any(is_gold.any() for _, is_gold in parts):
        return 0.0
    scores, is_gold = (np.concatenate(column) for column in zip(*parts, strict=True))
    distinct = np.unique(scores)
    thresholds = (distinct[1:] + distinct[:-1]) / 2
    selected, right = (
        len(some) - np.searchsorted(np.sort(some), thresholds, side="right")
        for some in (scores, scores[is_gold])
    )
    f1 = 2 * right / (selected + is_gold.sum())
    return float(thresholds[np.argmax(f1)]) if len(thresholds) else 0.0


def _held_out_f1(parts: list[Scored], given: float | str) -> float:
    """Each part is cut at the threshold that is best on the others."""
    right = total = 0
    for number, (scores, is_gold) in enumerate(parts):
        selected = scores > _threshold(parts[:number] + parts[number + 1 :], given)
        right += int((selected & is_gold).sum())
        total += int(selected.sum() + is_gold.sum())
    return 2 * right / max(total, 1)
