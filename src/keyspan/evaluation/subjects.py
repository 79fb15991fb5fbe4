"""Annif's measures of subject indexing, each a mean over documents."""

from collections.abc import Sequence

import numpy as np

from keyspan.arrays import Array, Floats
from keyspan.document import Document, Keyphrase
from keyspan.text.folding import fold

_CUT, _DEPTH = 5, 10
_NAMES = ("precision@5", "recall@5", "f1@5", "precision@1", "ndcg@5", "ndcg")


def count(document: Document, predicted: Sequence[Keyphrase], language: str) -> list[float]:
    """By URI where both sides have them, and otherwise by the preferred label."""
    by_uri = document.subjects and all(
        keyphrase.uri or keyphrase.phrase.count(":") for keyphrase in predicted
    )
    if by_uri or not document.keyphrases:
        gold, given = (
            set(document.subjects or ()),
            [keyphrase.uri or keyphrase.phrase.strip("<>") for keyphrase in predicted],
        )
    else:
        gold, given = (
            set(map(fold, document.keyphrases)),
            [fold(keyphrase.label or keyphrase.phrase) for keyphrase in predicted],
        )
    hits = np.array([subject in gold for subject in dict.fromkeys(given)][:_DEPTH], float)
    right, offered = hits[:_CUT].sum(), len(hits[:_CUT])
    shares = (offered, len(gold), (offered + len(gold)) / 2)
    gains = [_ndcg(hits[:depth], min(len(gold), depth)) for depth in (_CUT, _DEPTH)]
    return [*(right / (total or 1) for total in shares), hits[:1].sum(), *gains]


def measure(means: Floats) -> dict[str, Array]:
    return dict(zip(_NAMES, means, strict=True))


def _ndcg(hits: Floats, possible: int) -> float:
    discounts = 1 / np.log2(np.arange(_DEPTH) + 2)
    return float(hits @ discounts[: len(hits)] / (discounts[:possible].sum() or 1))
