"""A trained toolkit: noun phrases, their statistics, and a classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import expit

from keyspan.arrays import Array, Arrays, Floats, Ints
from keyspan.document import Document
from keyspan.options import SWITCH, Option
from keyspan.papers.toolkit.classifiers import Classifier, classifier_from_arrays
from keyspan.papers.toolkit.noun_phrases import check_language, noun_phrases
from keyspan.papers.toolkit.statistics import WORDING, NounPhraseCounts
from keyspan.papers.toolkit.table import frequencies, tabulate
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import WholeMethod
from keyspan.pipeline.reasons import Effects, strongest, typical
from keyspan.pipeline.selectors.present import spelled


@dataclass(frozen=True)
class ToolkitModel(WholeMethod):
    counts: NounPhraseCounts
    features: Ints  # the statistics that the classifier reads
    classifier: Classifier
    threshold: float  # log odds
    proper_nouns: int = 1  # whether the noun phrases that it learned from had them

    OPTIONS: ClassVar[Mapping[str, Option]] = {"proper_nouns": SWITCH}

    def select(self, batch: Batch) -> Lists:
        check_language(batch.tokens.language)
        mentions = [noun_phrases(document, bool(self.proper_nouns)) for document in batch.documents]
        tables = [self.counts.statistics(frequencies(found)) for found in mentions]
        lists, most = [], batch.limits.present
        for document, found, table, scores in zip(
            batch.documents, mentions, tables, self._log_odds(tables), strict=True
        ):
            # Trees tie often; TF-IDF, the last column, breaks the ties without a look at position.
            order = np.lexsort((-table[:, -1], -scores))
            selected, spans = scores > self.threshold, list(found.values())
            effects = {} if batch.effects is None else self._effects(table, scores)
            lists.append(
                [
                    replace(
                        spelled(
                            document,
                            spans[row],
                            expit(scores[row]),
                            selected[row],
                            batch.tokens.language,
                        ),
                        why=strongest(effects, row),
                    )
                    for row in order[: selected.sum() if most == "auto" else most]
                ]
            )
        return lists

    def candidate_counts(self, documents: Sequence[Document]) -> Ints:
        _, table = tabulate(documents, (), self.counts, proper_nouns=bool(self.proper_nouns))
        counts = []
        for rows, scores in zip(
            table, self._log_odds([rows.statistics for rows in table]), strict=True
        ):
            is_gold, selected = rows.is_gold, scores > self.threshold
            counts.append([len(scores), is_gold.sum(), selected.sum(), (is_gold & selected).sum()])
        return np.array(counts)

    def _log_odds(self, tables: Sequence[Floats]) -> list[Floats]:
        scores = self.classifier.log_odds(np.concatenate(tables)[:, self.features])
        return np.split(scores, np.cumsum([len(table) for table in tables[:-1]], dtype=int))

    def _effects(self, table: Floats, scores: Floats) -> Effects:
        changed = {WORDING[column]: table.copy() for column in self.features}
        for column in self.features:
            changed[WORDING[column]][:, column] = typical(
                table[:, column], np.zeros(len(table), int)
            )
        others = self._log_odds(list(changed.values())) if changed else []
        return {words: scores - other for words, other in zip(changed, others, strict=True)}

    def to_arrays(self) -> dict[str, Array]:
        choices: dict[str, Array] = {
            "features": self.features,
            "threshold": np.array(self.threshold),
        }
        return choices | self.counts.to_arrays() | self.classifier.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        counts, classifier = NounPhraseCounts.from_arrays(arrays), classifier_from_arrays(arrays)
        return cls(counts, arrays["features"], classifier, float(arrays["threshold"]), **options)
