"""Does a generator help the ranker? python benchmarks/hybrid.py MODEL"""

import sys

from commands import print_header, print_row
from common import corpus
from gains import scores_and_gains

import keyspan
from keyspan.api.model import predict_for_scoring

MEASURES = ["present_f1@5", "present_f1@M", "absent_f1@5", "absent_f1@M"]

if __name__ == "__main__":
    valid = corpus("kp20k/valid")[40:540]  # the first 40 chose the generator's checkpoint
    test = corpus("kp20k/test")
    rankers = {
        "from the generator's labels": {"documents": corpus("kp20k/train"), "base": None},
        "`author`, its counts adapted": {"documents": [document.text for document in valid]},
    }
    print_header("ranker", "present F1@5", "present F1@M", "absent F1@5", "absent F1@M")
    for name, given in rankers.items():
        models = (
            keyspan.train(**given, valid=valid, generator=generator)
            for generator in (None, sys.argv[1])
        )
        alone, both = (predict_for_scoring(model, test, "generation") for model in models)
        scores, gains = scores_and_gains(alone, both, MEASURES)
        print_row(name, *scores)
        print_row("with the generator", *gains)
