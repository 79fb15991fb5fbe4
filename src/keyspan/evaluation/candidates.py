"""The protocol of the Toolkit rows of Dima and Massey: the positive class over all candidates."""

from dataclasses import replace

from keyspan.arrays import Array, Floats
from keyspan.evaluation.measures import Evaluation, ratio, summarise, with_f1


def evaluate(rows: Floats) -> Evaluation:
    """`rows` counts each document's candidates: all, gold, selected, and both."""
    counts = {"candidates": int(rows[:, 0].sum()), "gold_candidates": int(rows[:, 1].sum())}
    return replace(summarise("candidates", rows, _measure), counts=counts)


def _measure(means: Floats) -> dict[str, Array]:
    _, gold, selected, right = means
    return with_f1("{}", ratio(right, selected), ratio(right, gold))
