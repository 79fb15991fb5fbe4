"""The toolkit as a method."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.options import SEED, Option
from keyspan.papers.toolkit.classifiers import CLASSIFIERS
from keyspan.papers.toolkit.model import ToolkitModel
from keyspan.papers.toolkit.noun_phrases import check_language
from keyspan.papers.toolkit.table import tabulate
from keyspan.papers.toolkit.training import choose
from keyspan.pipeline.pipeline import Pipeline
from keyspan.training.base import Method, Report, Training, coverage, require_labels


class Toolkit(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "classifier": Option("auto", words=(*CLASSIFIERS, "auto")),
        "threshold": Option("auto", 0.0001, 0.9999, words=("auto",)),
        "seed": SEED,
    }
    NEEDS_TRAINING: ClassVar[bool] = True
    CAN_CONTINUE: ClassVar[bool] = False

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        require_labels(training, "toolkit")
        check_language(training.analyser.language)
        training.announce("Parsing")
        counts, table = tabulate(training.labelled, training.unlabelled, None, training.workers)
        report = coverage(training, sum(int(rows.is_gold.sum()) for rows in table))
        _, valid = tabulate(training.valid, (), counts)
        features, classifier, threshold, findings = choose(table, valid, training)
        model = ToolkitModel(counts, np.array(features), classifier, threshold)
        return Pipeline(training.analyser, (model,)), report | findings
