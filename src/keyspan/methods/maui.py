"""Maui without a vocabulary (Medelyan 2009), written from its published description."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from keyspan.corpus.table import Table, short_keys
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
from keyspan.methods.selection import select_by_rank
from keyspan.methods.trees import Trees
from keyspan.modelstore import Attached
from keyspan.parallel import batches
from keyspan.text.candidates import LONGEST, Candidates, gold_pairs
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, Tokens

_TREES = 10
_SAMPLE = 0.1
_LEAST_SAMPLE = 200  # rows; a tenth of a tiny training set would hold no keyphrase


@dataclass(frozen=True)
class Maui(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"seed": SEED}
    NEEDS_TRAINING: ClassVar[bool] = True
    GOES_ON: ClassVar[bool] = False

    documents: int
    counts: Table  # documents that hold each phrase, and that have it as a keyphrase
    trees: Trees

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        require_labels(training, "maui")
        from sklearn.tree import DecisionTreeClassifier

        found = [cls.candidates(batch, training.language) for batch in batches(training.labelled)]
        gold = [gold_pairs(candidates) for candidates in found]
        labels = [one.among(*pairs) for one, pairs in zip(found, gold, strict=True)]
        is_gold = np.concatenate(labels)
        report = coverage(training, int(is_gold.sum()))
        held = short_keys(np.concatenate([candidates.key for candidates in found]))
        chosen = short_keys(np.concatenate([keys for _, keys in gold]))
        is_held = np.arange(len(held) + len(chosen)) < len(held)
        counts = Table.count(np.concatenate([held, chosen]), [is_held, ~is_held])

        # A training document must not find itself in the counts.
        others = len(training.labelled) - 1
        rows = np.concatenate(
            [
                _features(one, counts[short_keys(one.key)] - [np.ones(len(own)), own], others)
                for one, own in zip(found, labels, strict=True)
            ]
        )
        random = np.random.default_rng(training.options["seed"])
        size = max(round(_SAMPLE * len(rows)), _LEAST_SAMPLE)
        trees = []
        for sample in random.integers(len(rows), size=(_TREES, size)):
            tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)
            trees.append(Trees.from_sklearn(tree.fit(rows[sample], is_gold[sample])))
        return cls(others + 1, counts, Trees.weighted(trees)), report

    @staticmethod
    def candidates(documents: Sequence[Document], language: str) -> Candidates:
        return Candidates(documents, language, _between_content_words)

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        candidates = self.candidates(documents, language)
        rows = _features(candidates, self.counts[short_keys(candidates.key)], self.documents)
        # Ten unpruned trees tie often; TF-IDF, which stays far below a vote, breaks the ties.
        scores = self.trees.predict(rows) + 1e-5 * rows[:, 0]
        return select_by_rank(candidates, scores, limits, keep_fragments=True)

    def to_arrays(self) -> dict[str, Array]:
        documents = {"documents": np.array(self.documents)}
        return documents | self.counts.to_arrays("counts") | self.trees.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        counts = Table.from_arrays(arrays, "counts")
        return cls(int(arrays["documents"]), counts, Trees.from_arrays(arrays))


def _between_content_words(tokens: Tokens) -> Array:
    """Any n-gram that neither starts nor ends with a stop word, nor cuts a hyphenated word."""
    content = tokens.kind == Kind.WORD
    ends = content & ~np.roll(tokens.joined, -1)
    unbroken = np.logical_and.accumulate([np.roll(tokens.is_word, -n) for n in range(LONGEST)])
    return content & ~tokens.joined & unbroken & [np.roll(ends, -n) for n in range(LONGEST)]


def _features(candidates: Candidates, counts: Array, documents: int) -> Array:
    length = candidates.tokens.lengths[candidates.document]
    place = candidates.tokens.position[candidates.start]
    first, last = place[candidates.first] / length, candidates.most(place) / length
    tf, idf = candidates.count / length, np.log2((documents + 1) / (counts[0] + 1))
    columns = [tf * idf, tf, idf, first, last, last - first, candidates.size, counts[1]]
    return np.array(columns, np.float32).T
