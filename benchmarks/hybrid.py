"""Does a generator help the ranker? python benchmarks/hybrid.py MODEL"""

import sys
from collections.abc import Sequence

import numpy as np
from commands import print_header, print_row
from common import corpus

import keyspan
from keyspan import Document
from keyspan.evaluation import generation
from keyspan.evaluation.measures import summarise
from keyspan.model import predict_for_scoring

MEASURES = ["present_f1@5", "present_f1@M", "absent_f1@5", "absent_f1@M"]


def counts(model: keyspan.Model, documents: Sequence[Document]) -> np.ndarray:
    results = predict_for_scoring(model, documents, "generation")
    return np.array([generation.count(document, found, "en") for document, found in results])


def compared(means: np.ndarray) -> dict[str, np.ndarray]:
    """Both are resampled together, which gives the gain an interval of its own."""
    alone, both = map(generation.measure, np.split(means, 2))
    return {
        f"{row} {name}": value
        for name in MEASURES
        for row, value in (("alone", alone[name]), ("gain", both[name] - alone[name]))
    }


if __name__ == "__main__":
    valid = corpus("kp20k/valid")[40:540]  # the first 40 chose the generator's checkpoint
    test = corpus("kp20k/test")
    rankers = {
        "from the generator's labels": {"documents": corpus("kp20k/train"), "base": None},
        "`author`, its counts adapted": {"documents": [one.text for one in valid]},
    }
    print_header("ranker", "present F1@5", "present F1@M", "absent F1@5", "absent F1@M")
    for name, given in rankers.items():
        models = (keyspan.train(**given, valid=valid, generator=one) for one in (None, sys.argv[1]))
        result = summarise("", np.hstack([counts(model, test) for model in models]), compared)
        print_row(name, *(f"{result.scores[f'alone {one}']:.1f}" for one in MEASURES))
        gains = (
            (result.scores[f"gain {one}"], *result.intervals[f"gain {one}"]) for one in MEASURES
        )
        print_row(
            "with the generator", *("{:+.1f} ({:+.1f} to {:+.1f})".format(*one) for one in gains)
        )
