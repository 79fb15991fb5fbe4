"""Correlation-based feature selection (Hall 1999), with the defaults of WEKA's CfsSubsetEval."""

import heapq
from itertools import combinations, count

import numpy as np
from scipy.special import xlogy

from keyspan.arrays import Bools, Floats, Ints

_PATIENCE = 5  # expansions without a gain
_LEAST_GAIN = 1e-5


def select_features(rows: Floats, is_gold: Bools) -> list[int]:
    """Columns that tell much about the class and little about each other."""
    columns = [discretise(values, is_gold) for values in rows.T]
    relevance = np.array([_uncertainty(column, is_gold.astype(int)) for column in columns])
    overlap = np.eye(len(columns))
    for first, second in combinations(range(len(columns)), 2):
        # A column without cuts says nothing, and counts as wholly redundant.
        overlap[first, second] = overlap[second, first] = (
            _uncertainty(columns[first], columns[second]) or 1
        )

    chosen = _best_first(relevance, overlap)
    # A further feature is locally predictive if it is closer to the class than to any chosen one.
    for feature in np.argsort(-relevance, kind="stable").tolist():
        if (overlap[feature, chosen] <= relevance[feature]).all() and feature not in chosen:
            chosen.append(feature)
    return sorted(chosen)


def discretise(values: Floats, is_gold: Bools) -> Ints:
    """The interval of each value, by the MDL rule of Fayyad and Irani (1993)."""
    distinct, place = np.unique(values, return_inverse=True)
    counts = np.stack([np.bincount(place, is_gold == kind) for kind in (False, True)], axis=1)
    starts_interval = np.zeros(len(distinct), int)
    pending = [(0, len(distinct))]
    while pending:
        start, stop = pending.pop()
        if cut := _accepted_cut(counts[start:stop]):
            starts_interval[start + cut] = 1
            pending += [(start, start + cut), (start + cut, stop)]
    return np.cumsum(starts_interval)[place]


def _accepted_cut(counts: Ints) -> int:
    """How many values lie below the best cut, or 0 if no cut pays for its own description."""
    if len(counts) < 2:
        return 0
    whole, below = counts.sum(axis=0), np.cumsum(counts, axis=0)[:-1]
    sides = np.stack([below, whole - below])
    remaining = (sides.sum(axis=-1) * _entropy(sides)).sum(axis=0)
    best = int(np.argmin(remaining))
    gain = whole.sum() * _entropy(whole) - remaining[best]
    cost = [np.count_nonzero(part) * _entropy(part) for part in (whole, *sides[:, best])]
    delta = np.log2(3 ** np.count_nonzero(whole) - 2) - cost[0] + cost[1] + cost[2]
    return best + 1 if gain > max(np.log2(len(below)) + delta, 0) else 0


def _entropy(counts: Ints) -> Floats:
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return -xlogy(shares, shares).sum(axis=-1) / np.log(2)


def _uncertainty(first: Ints, other: Ints) -> float:
    """Symmetric uncertainty: the information that two columns share, from 0 to 1."""
    apart = _entropy(np.bincount(first)) + _entropy(np.bincount(other))
    together = _entropy(np.bincount(first * (other.max() + 1) + other))
    return max(float(2 * (apart - together) / apart), 0) if apart else 0


def _best_first(relevance: Floats, overlap: Floats) -> list[int]:
    def merit(subset: list[int]) -> float:
        return relevance[subset].sum() / np.sqrt(overlap[np.ix_(subset, subset)].sum())

    best: list[int] = []
    best_merit, stale, order = 0.0, 0, count()
    queue = [(0.0, next(order), best)]
    seen = set()
    while queue and stale < _PATIENCE:
        subset = heapq.heappop(queue)[2]
        stale += 1
        for feature in range(len(relevance)):
            larger = sorted({*subset, feature})
            if tuple(larger) not in seen:
                seen.add(tuple(larger))
                heapq.heappush(queue, (-merit(larger), next(order), larger))
                if merit(larger) > best_merit + _LEAST_GAIN:
                    best, best_merit, stale = larger, merit(larger), 0
    return list(best)
