"""Turning counts for each document into scores, with bootstrap confidence intervals."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from keyspan.arrays import Array, Floats, Ints

_RESAMPLES = 1000


@dataclass(frozen=True)
class Evaluation:
    """Scores in percent, each with its 95% bootstrap interval over documents."""

    protocol: str
    documents: int
    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    counts: dict[str, int] = field(default_factory=dict)  # of rows, under `candidates`


def ratio(part: Floats | Ints, whole: Floats | Ints) -> Floats:
    return part / np.where(whole > 0, whole, 1)


def with_f1(pattern: str, precision: Floats, recall: Floats) -> dict[str, Array]:
    """The three measures, named by putting each one's name into `pattern`."""
    f1 = ratio(2 * precision * recall, precision + recall)
    measures = {"precision": precision, "recall": recall, "f1": f1}
    return {pattern.format(name): value for name, value in measures.items()}


def summarise(
    protocol: str, rows: Floats, measure: Callable[[Array], dict[str, Array]]
) -> Evaluation:
    """Apply `measure` to the mean of `rows`, one for each document, and to resampled means."""
    random = np.random.default_rng(0)
    count = len(rows)
    weights = (
        np.bincount(random.integers(count, size=count), minlength=count) for _ in range(_RESAMPLES)
    )
    resampled = measure(np.stack([weight @ rows / count for weight in weights], axis=1))
    scores = {name: _percent(value) for name, value in measure(rows.mean(axis=0)).items()}
    intervals = {
        name: (_percent(np.quantile(values, 0.025)), _percent(np.quantile(values, 0.975)))
        for name, values in resampled.items()
    }
    return Evaluation(protocol, count, scores, intervals)


def _percent(share: Floats | np.floating) -> float:
    return round(100 * float(share), 2)
