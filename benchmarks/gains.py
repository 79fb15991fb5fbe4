"""The gain of one system over another on the same documents, with a paired interval."""

from collections.abc import Iterable, Sequence

import numpy as np

from keyspan import Document, Keyphrase
from keyspan.evaluation import generation
from keyspan.evaluation.measures import summarise

Results = Iterable[tuple[Document, Sequence[Keyphrase]]]


def scores_and_gains(
    base: Results, other: Results, measures: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Table cells: the scores of `base`, and what `other` gains. Both come in the same order."""

    def compared(means: np.ndarray) -> dict[str, np.ndarray]:
        before, after = map(generation.measure, np.split(means, 2))
        return before | {f"gain {name}": after[name] - before[name] for name in measures}

    result = summarise("", np.hstack([_counts(base), _counts(other)]), compared)
    gains = (
        (result.scores[f"gain {measure}"], *result.intervals[f"gain {measure}"])
        for measure in measures
    )
    return (
        [f"{result.scores[measure]:.1f}" for measure in measures],
        ["{:+.1f} ({:+.1f} to {:+.1f})".format(*gain) for gain in gains],
    )


def _counts(results: Results) -> np.ndarray:
    return np.array([generation.count(document, found, "en") for document, found in results])
