"""Learning how far to trust a generator, from documents that neither method has learned from."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from keyspan.document import Document
from keyspan.evaluation import evaluate
from keyspan.methods.base import Limits, Method, Report, Training
from keyspan.methods.ranker.adviser import DEPTH, Adviser, Found, Pool
from keyspan.methods.ranker.calibration import best_threshold, fit_weights
from keyspan.parallel import Workers, batches
from keyspan.text.matching import locate
from keyspan.text.tokens import Array
from keyspan.text.words import normal_form

_RANKER_ALONE = np.array([1.0, 0.0, 0.0, 0.0, 0.0])
_PULL_TO_RANKER = 0.5


def fit_adviser(ranker: Method, generator: Method, training: Training) -> tuple[Adviser, Report]:
    documents, language = training.valid, training.language
    training.announce("Weighing the generator's phrases")
    ranked, written = (_predictions(method, training) for method in (ranker, generator))
    pools = [Pool.of(own, other, language) for own, other in zip(ranked, written, strict=True)]
    is_gold = np.concatenate([*map(partial(_is_gold, language), documents, pools)])
    kind = np.concatenate([pool.kind for pool in pools])
    evidence = np.concatenate([pool.evidence for pool in pools])
    weights = np.array(
        [
            fit_weights(evidence[rows].T, is_gold[rows], _RANKER_ALONE, _PULL_TO_RANKER)
            for rows in (kind == 0, kind == 1)
        ]
    )
    owner = np.repeat(np.arange(len(pools)), [len(pool.phrases) for pool in pools])
    chance = np.concatenate([pool.chances(weights) for pool in pools])
    thresholds = [
        best_threshold(owner, chance * (kind == which), is_gold, wanted)[0]
        for which, wanted in enumerate(_gold_counts(documents, language))
    ]
    adviser = Adviser(generator, weights, np.array(thresholds))
    both = list(map(adviser.reranked, pools))
    lists = {"ranker": ranked, "generator": written, "both": both}
    return adviser, {name: _scores(training, found) for name, found in lists.items()}


def _predictions(method: Method, training: Training) -> Found:
    work = partial(method.predict, language=training.language, limits=Limits(DEPTH, DEPTH))
    here = Workers(training.workers.jobs)  # a cluster may not have the generator's files
    return list(chain.from_iterable(here.results(work, training.valid)))


def _is_gold(language: str, document: Document, pool: Pool) -> Array:
    gold = {normal_form(phrase, language) for phrase in document.keyphrases or ()}
    return np.array([normal_form(one.phrase, language) in gold for one in pool.phrases], bool)


def _gold_counts(documents: Sequence[Document], language: str) -> Array:
    """Each document's present keyphrases in one row, and its absent ones in another."""
    counts = []
    for batch in batches(documents):
        gold = [document.keyphrases or () for document in batch]
        for own, present in zip(gold, locate(batch, gold, language), strict=True):
            counts.append([len(present), len(set(own)) - len(present)])
    return np.transpose(counts)


def _scores(training: Training, found: Found) -> Report:
    scores = evaluate(zip(training.valid, found, strict=True), language=training.language).scores
    return {name: scores[name] for name in ("present_f1@5", "present_f1@M")}
