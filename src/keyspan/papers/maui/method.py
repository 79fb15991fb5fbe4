"""Maui without a vocabulary (Medelyan 2009), written from its published description."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.corpus.table import Table, short_keys
from keyspan.document import batches
from keyspan.options import SEED, Option
from keyspan.papers.decision_trees import Trees
from keyspan.papers.maui.bagged_trees import BaggedTrees
from keyspan.papers.maui.features import MauiFeatures, maui_features
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.top import Top
from keyspan.pipeline.sources.ngrams import NGrams
from keyspan.text.labels import gold_pairs
from keyspan.training.base import Method, Report, Training, coverage, require_labels

_TREES = 10
_SAMPLE = 0.1
_LEAST_SAMPLE = 200  # rows; a tenth of a tiny training set would hold no keyphrase


class Maui(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"seed": SEED}
    NEEDS_TRAINING: ClassVar[bool] = True
    CAN_CONTINUE: ClassVar[bool] = False

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        require_labels(training, "maui")
        source, selector = NGrams("maui"), Top(fragments=1)
        unscored = Pipeline(training.analyser, (source, selector))
        found = list(map(unscored.candidates, batches(training.labelled)))
        gold = [gold_pairs(candidates) for candidates in found]
        labels = [candidates.among(*pairs) for candidates, pairs in zip(found, gold, strict=True)]
        is_gold = np.concatenate(labels)
        report = coverage(training, int(is_gold.sum()))
        held = short_keys(np.concatenate([candidates.key for candidates in found]))
        chosen = short_keys(np.concatenate([keys for _, keys in gold]))
        is_held = np.arange(len(held) + len(chosen)) < len(held)
        counts = Table.count(np.concatenate([held, chosen]), [is_held, ~is_held])

        documents, rows = len(training.labelled), []
        for candidates, own in zip(found, labels, strict=True):
            # A training document must not find itself in the counts.
            others = counts[short_keys(candidates.key)] - np.array([np.ones(len(own)), own])
            features = maui_features(candidates, others, documents - 1)
            rows.append(np.array(list(features.values()), np.float32).T)
        trees = _bagged(np.concatenate(rows), is_gold, training.options["seed"])
        scoring = MauiFeatures(documents, counts), BaggedTrees(tuple(MauiFeatures.COLUMNS), trees)
        return Pipeline(training.analyser, (source, *scoring, selector)), report


def _bagged(rows: Floats, is_gold: Bools, seed: int) -> Trees:
    from sklearn.tree import DecisionTreeClassifier

    size = max(round(_SAMPLE * len(rows)), _LEAST_SAMPLE)
    trees = []
    for sample in np.random.default_rng(seed).integers(len(rows), size=(_TREES, size)):
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
        trees.append(Trees.from_sklearn(tree.fit(rows[sample], is_gold[sample])))
    return Trees.weighted(trees)
