"""Do a generator's phrases help the ranker? python benchmarks/hybrid.py MODEL

A logistic regression ranks the phrases of both by the scores of both. It is fitted on one half
of the documents and tested on the other, both ways.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from commands import print_header, print_row
from common import corpus
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

import keyspan
from keyspan import Document, Keyphrase
from keyspan.evaluation.stems import Stems, stems

Found = Sequence[Sequence[Keyphrase]]
THRESHOLDS = np.arange(0.1, 0.5, 0.025)
UNLISTED = 0.005  # the ranker's chance for a phrase that it does not give


def by_stems(keyphrases: Sequence[Keyphrase]) -> dict[Stems, Keyphrase]:
    return {stems(one.phrase, "en"): one for one in reversed(keyphrases) if one.present}


def pooled(
    document: Document, ranked: Sequence[Keyphrase], written: Sequence[Keyphrase]
) -> tuple[list[Keyphrase], list[list[float]], list[bool]]:
    """The phrases of both, with their features and whether they are gold."""
    ours, theirs = by_stems(ranked), by_stems(written)
    phrases, gold = theirs | ours, {stems(one, "en") for one in document.keyphrases or ()}
    rows = [
        [
            logit(np.clip(ours[key].score if key in ours else 0, UNLISTED, 1 - UNLISTED)),
            key in theirs,
            theirs[key].score if key in theirs else 0,
            key not in ours,
        ]
        for key in phrases
    ]
    return list(phrases.values()), rows, [key in gold for key in phrases]


def scores(documents: Sequence[Document], found: Found) -> list[float]:
    measured = keyspan.evaluate(zip(documents, found, strict=True)).scores
    return [measured["present_f1@5"], measured["present_f1@M"]]


def combined(documents: list[Document], ranked: Found, written: Found) -> Found:
    pools = list(map(pooled, documents, ranked, written))
    found: list[list[Keyphrase]] = [[] for _ in documents]
    for half in (0, 1):
        known = pools[1 - half :: 2]
        rows, is_gold = ([one for pool in known for one in pool[part]] for part in (1, 2))
        model = LogisticRegression().fit(rows, is_gold)
        chances = [model.predict_proba(rows)[:, 1] for _, rows, _ in pools]
        tried = [
            [reranked(pool[0], own, least) for pool, own in zip(pools, chances, strict=True)]
            for least in THRESHOLDS
        ]
        best = max(tried, key=lambda one: scores(documents[1 - half :: 2], one[1 - half :: 2])[1])
        found[half::2] = best[half::2]
    return found


def reranked(phrases: list[Keyphrase], chances: np.ndarray, least: float) -> list[Keyphrase]:
    least = min(least, chances.max())
    return [replace(phrases[at], selected=chances[at] >= least) for at in np.argsort(-chances)]


if __name__ == "__main__":
    documents = corpus("kp20k/valid")[40:]  # the first 40 chose the generator's checkpoint
    ranked, written = (
        [found for _, found in keyspan.load(model).pipe(documents, 30, 0)]
        for model in ("author", sys.argv[1])
    )
    systems = {
        "the ranker": ranked,
        "the generator": written,
        "the ranker, refitted alone": combined(documents, ranked, [[] for _ in documents]),
        "both": combined(documents, ranked, written),
    }
    print_header("phrases of", "present F1@5", "F1@M")
    for name, found in systems.items():
        print_row(name, *(f"{score:.1f}" for score in scores(documents, found)))
