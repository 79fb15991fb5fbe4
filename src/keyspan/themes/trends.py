"""Each phrase's share in each period or group, and where chance cannot explain it."""

import numpy as np
from scipy import stats
from scipy.sparse import csr_array

from keyspan.arrays import Floats, Ints
from keyspan.themes.division import Division
from keyspan.themes.report import Trend

FALSE_DISCOVERIES = 0.05
_LEAST_DOCUMENTS = 8  # with fewer, the test of a trend is not to be trusted
_LEAST_LIFT = 1.5


def find_trends(mentioned: csr_array, division: Division) -> list[list[Trend]]:
    """For each column. Of all that are named, about FALSE_DISCOVERIES are expected to be chance."""
    found: list[list[Trend]] = [[] for _ in range(mentioned.shape[1])]
    rows = np.flatnonzero(division.of_document >= 0)
    if len(division.names) < 2:
        return found
    mentioned, group = mentioned[rows], division.of_document[rows]
    if division.in_time:
        z = _trend_scores(mentioned, group)
        q = stats.false_discovery_control(2 * stats.norm.sf(np.abs(z)))
        for index in np.flatnonzero(q <= FALSE_DISCOVERIES).tolist():
            found[index].append(
                Trend("rising" if z[index] > 0 else "falling", None, _rounded(q[index]))
            )
        return found
    counts = (mentioned.T @ division.members[rows]).toarray().astype(int)
    totals, sizes = counts.sum(axis=1, keepdims=True), np.bincount(group, minlength=counts.shape[1])
    # Fisher's exact test, of a group against all the others.
    p = stats.hypergeom.sf(counts - 1, len(rows), totals, sizes)
    q = stats.false_discovery_control(np.clip(p, 0, 1), axis=None).reshape(p.shape)
    is_large = counts * (len(rows) - sizes) >= _LEAST_LIFT * (totals - counts) * sizes
    for index, own in np.argwhere((q <= FALSE_DISCOVERIES) & is_large).tolist():
        found[index].append(Trend("distinctive", division.names[own], _rounded(q[index, own])))
    return found


def _trend_scores(mentioned: csr_array, period: Ints) -> Floats:
    """Cochran and Armitage's z, over the ranks of the periods.

    Later records often have longer abstracts, which would make every phrase rise. So the test is
    made again with each document weighed by its number of phrases, and the weaker result counts.
    """
    ranks, count = stats.rankdata(period), mentioned.sum(axis=0)
    scores = []
    for weights in (np.ones(len(ranks)), mentioned.sum(axis=1) + 1e-9):
        centred = ranks - np.average(ranks, weights=weights)
        variance = count * np.average(centred**2, weights=weights) * (1 - count / len(ranks))
        scores.append(centred @ mentioned / np.sqrt(np.maximum(variance, 1e-9)))
    weaker = np.sign(scores[0]) * np.abs(scores).min(axis=0) * (scores[0] * scores[1] > 0)
    return np.where(np.minimum(count, len(ranks) - count) >= _LEAST_DOCUMENTS, weaker, 0)


def _rounded(q: float) -> float:
    return float(f"{q:.2g}")
