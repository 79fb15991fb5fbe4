"""Each phrase's share in each period or group, and where chance cannot explain it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.sparse import csr_array

from keyspan.arrays import Floats, Ints
from keyspan.document import Document
from keyspan.pipeline.subjects.matrices import matrix
from keyspan.readers import cells
from keyspan.themes.report import Trend

FALSE_DISCOVERIES = 0.05
_LEAST_DOCUMENTS = 8  # with fewer, the test of a trend is not to be trusted
_LEAST_LIFT = 1.5
_MOST_MONTHS = 36
_MOST_GROUPS = 30
_OTHERS = "(others)"
_YEAR = re.compile(r"((?:1[5-9]|2[01])\d\d)(?:[-/ ]\D*|-(\d\d))?")


@dataclass(frozen=True)
class Division:
    names: list[str]
    of_document: Ints  # -1 where the cell is empty or cannot be read
    in_time: bool

    @property
    def members(self) -> csr_array:
        rows = np.flatnonzero(self.of_document >= 0)
        return matrix(
            np.ones(len(rows)),
            rows,
            self.of_document[rows],
            (len(self.of_document), len(self.names)),
        )


def divide(values: Sequence[str]) -> Division:
    """Dates go by month over up to three years, and otherwise by year. Anything else is a group."""
    uses = Counter(filter(None, values))
    _, order = cells.guess_conventions([Document("", fields={"": one}) for one in uses])
    dated = [one for one in uses if _YEAR.fullmatch(one) or cells.looks_like_a_date(one)]
    if in_time := 2 * sum(map(uses.__getitem__, dated)) > uses.total():
        periods = {one: period for one in dated if (period := _period(one, order))}
        months = {int(one[:4]) * 12 + int(one[5:] or 0) for one in periods.values()}
        by_month = (
            all(len(one) > 4 for one in periods.values())
            and np.ptp([*months] or [0]) < _MOST_MONTHS
        )
        named = {one: period[: 7 if by_month else 4] for one, period in periods.items()}
    else:
        named = dict.fromkeys(uses, _OTHERS) | {
            one: one for one, _ in uses.most_common(_MOST_GROUPS)
        }
    numbers = {name: at for at, name in enumerate(sorted(set(named.values())))}
    return Division(
        [*numbers], np.array([numbers.get(named.get(one, ""), -1) for one in values]), in_time
    )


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
        for at in np.flatnonzero(q <= FALSE_DISCOVERIES).tolist():
            found[at].append(Trend("rising" if z[at] > 0 else "falling", None, _rounded(q[at])))
        return found
    counts = (mentioned.T @ division.members[rows]).toarray().astype(int)
    totals, sizes = counts.sum(axis=1, keepdims=True), np.bincount(group, minlength=counts.shape[1])
    # Fisher's exact test, of a group against all the others.
    p = stats.hypergeom.sf(counts - 1, len(rows), totals, sizes)
    q = stats.false_discovery_control(np.clip(p, 0, 1), axis=None).reshape(p.shape)
    is_large = counts * (len(rows) - sizes) >= _LEAST_LIFT * (totals - counts) * sizes
    for at, own in np.argwhere((q <= FALSE_DISCOVERIES) & is_large).tolist():
        found[at].append(Trend("distinctive", division.names[own], _rounded(q[at, own])))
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


def _period(value: str, order: str) -> str:
    if match := _YEAR.fullmatch(value):
        return f"{match[1]}-{match[2]}" if match[2] and int(match[2]) <= 12 else match[1]
    return (cells.day(value, order) or "")[:7]


def _rounded(q: float) -> float:
    return float(f"{q:.2g}")
