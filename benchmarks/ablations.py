"""What each choice is worth to `author`: python benchmarks/ablations.py [NAME...]

Each row trains the model again, in about three minutes, and scores it on validation data only.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

import keyspan
from keyspan.training.ranker import training

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
import build_models

CHECKS = {
    "fields F@5": ("fields/valid", slice(None), "extraction", "f1@5"),
    "thermoml even lines F@5": ("thermoml/abstracts", slice(0, None, 2), "extraction", "f1@5"),
    "acm P@5": ("acm/valid", slice(None), "generation", "present_f1@5"),
}


def without_columns(group: str) -> AbstractContextManager:
    """The selector may still read them; the trees do not."""
    hidden, grow = training.PARTS["features", group].COLUMNS, training.train_scorers

    def blinded(shards, columns, **others):
        return grow(shards, [name for name in columns if name not in hidden], **others)

    return patch.object(training, "train_scorers", blinded)


def topics_across_folds() -> AbstractContextManager:
    singly = [[document] for topic in build_models.topics() for document in topic]
    return patch.object(build_models, "topics", lambda: singly)


ABLATIONS: dict[str, Callable[[], AbstractContextManager]] = {
    "nothing": nullcontext,
    "the fields abstracts": partial(patch.object, build_models, "topics", list),
    "folds by topic": topics_across_folds,
    "the tagger's features": partial(without_columns, "parts_of_speech"),
}


def scores(model: keyspan.Model) -> list[str]:
    found = []
    for name, lines, protocol, measure in CHECKS.values():
        results = model.pipe(build_models.corpus(name)[lines], 15)
        found.append(f"{keyspan.evaluate(results, protocol).scores[measure]:.1f}")
    return found


if __name__ == "__main__":
    print(f"| without | {' | '.join(CHECKS)} |\n|{' --- |' * (len(CHECKS) + 1)}")
    for name in sys.argv[1:] or ABLATIONS:
        with ABLATIONS[name](), redirect_stdout(sys.stderr):
            model = build_models.author()
        print(f"| {name} | {' | '.join(scores(model))} |", flush=True)
