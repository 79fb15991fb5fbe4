"""The toolkit as a method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from scipy.special import expit

from keyspan.document import Document, Keyphrase
from keyspan.methods.base import (
    SEED,
    Limits,
    Method,
    Option,
    Report,
    Training,
    coverage,
    require_labels,
)
from keyspan.methods.selection import spelled
from keyspan.methods.toolkit.classifiers import CLASSIFIERS, Classifier, classifier_from_arrays
from keyspan.methods.toolkit.statistics import NounPhraseCounts
from keyspan.methods.toolkit.table import frequencies, tabulate
from keyspan.methods.toolkit.training import choose
from keyspan.modelstore import Attached
from keyspan.text.noun_phrases import check_language, noun_phrases
from keyspan.text.tokens import Array


@dataclass(frozen=True)
class Toolkit(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "classifier": Option("auto", words=(*CLASSIFIERS, "auto")),
        "threshold": Option("auto", 0.0001, 0.9999, words=("auto",)),
        "seed": SEED,
    }
    NEEDS_TRAINING: ClassVar[bool] = True
    GOES_ON: ClassVar[bool] = False

    counts: NounPhraseCounts
    features: Array
    classifier: Classifier
    threshold: float  # log odds

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        require_labels(training, "toolkit")
        check_language(training.language)
        training.announce("Parsing")
        counts, table = tabulate(training.labelled, training.unlabelled, None, training.workers)
        report = coverage(training, sum(int(rows.is_gold.sum()) for rows in table))
        _, valid = tabulate(training.valid, (), counts)
        features, classifier, threshold, findings = choose(table, valid, training)
        return cls(counts, np.array(features), classifier, threshold), report | findings

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        check_language(language)
        mentions = [noun_phrases(document) for document in documents]
        tables = [self.counts.statistics(frequencies(found)) for found in mentions]
        lists = []
        for document, found, table, scores in zip(
            documents, mentions, tables, self._log_odds(tables), strict=True
        ):
            # Trees tie often; TF-IDF, the last column, breaks the ties without a look at position.
            order = np.lexsort((-table[:, -1], -scores))
            selected = scores > self.threshold
            spans = list(found.values())
            lists.append(
                [
                    spelled(document, spans[row], expit(scores[row]), selected[row])
                    for row in order[
                        : selected.sum() if limits.present == "auto" else limits.present
                    ]
                ]
            )
        return lists

    def judge_candidates(self, documents: Sequence[Document], language: str) -> Array:
        _, table = tabulate(documents, (), self.counts)
        counts = []
        for rows, scores in zip(
            table, self._log_odds([one.statistics for one in table]), strict=True
        ):
            is_gold, selected = rows.is_gold, scores > self.threshold
            counts.append([len(scores), is_gold.sum(), selected.sum(), (is_gold & selected).sum()])
        return np.array(counts)

    def _log_odds(self, tables: Sequence[Array]) -> list[Array]:
        scores = self.classifier.log_odds(np.concatenate(tables)[:, self.features])
        return np.split(scores, np.cumsum([len(table) for table in tables[:-1]], dtype=int))

    def to_arrays(self) -> dict[str, Array]:
        choices = {"features": self.features, "threshold": np.array(self.threshold)}
        return choices | self.counts.to_arrays() | self.classifier.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        counts, classifier = NounPhraseCounts.from_arrays(arrays), classifier_from_arrays(arrays)
        return cls(counts, arrays["features"], classifier, float(arrays["threshold"]))
