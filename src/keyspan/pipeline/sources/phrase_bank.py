"""The phrases that a model can suggest, and the training documents that had them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from keyspan.arrays import (
    Array,
    Arrays,
    Bools,
    Floats,
    Ints,
    Keys,
    packed_lines,
    probability,
    unpacked_lines,
)
from keyspan.corpus.counts import CorpusCounts
from keyspan.corpus.table import short_keys
from keyspan.document import Keyphrase
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features.competition import word_probabilities
from keyspan.pipeline.matrices import cells_at, from_arrays, over_terms, rows_of, to_arrays
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.nearest_neighbours import NearestNeighbours
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.ngrams import LONGEST, is_in_text

_TERMS_A_DOCUMENT = 60
_NEIGHBOURS = 150
_NEAREST = 30  # whose keyphrases are all candidates


@dataclass(frozen=True)
class PhraseBank(Source):
    """Offers the keyphrases of similar training documents, and phrases of a document's words."""

    COLUMNS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(
            (
                *("votes", "nearest_votes", "votes_by_similarity", "votes_by_similarity_cubed"),
                *("votes_by_rank", "votes_against_closest", "votes_share", "close_votes_share"),
                "closest",
            ),
            "being a keyphrase of similar training documents",
        ),
        **dict.fromkeys(
            ("times_chosen", "times_absent", "absent_share", "absent_against_seen"),
            "how often it was a keyphrase in training",
        ),
        **dict.fromkeys(
            ("bank_seen", "bank_whole", "bank_repeated", "bank_leading"),
            "how other documents use it",
        ),
        "distinct_words": "its length",
        **dict.fromkeys(
            (
                *("rarest_word_weight", "word_weight_least", "word_weight_most"),
                *("word_weight_mean", "words_in_text"),
            ),
            "how much the document uses its words",
        ),
    }
    READS_COUNTS: ClassVar[bool] = True

    spellings: list[str]
    keys: Keys  # shape (phrases,), sorted
    words: Keys  # shape (phrases, LONGEST): content words, the rarest in the bank first
    terms: Keys  # the sorted keys that number the columns of `vectors`
    vectors: csr_array  # training documents by terms
    labels: csr_array  # training documents by phrases: 1 if present there, 2 if absent
    withheld: Bools | None = None  # in cross-validation: labels of the left-out documents alone

    def restricted(self, documents: Ints) -> Self:
        """Return the bank as it would be with only some of the training documents."""
        labels = self.labels[documents]
        withheld = labels.sum(axis=0) == 0
        return replace(self, vectors=self.vectors[documents], labels=labels, withheld=withheld)

    def with_labels_only(self) -> Self:
        """Return the bank without the corpus's own phrases, which format 2 stored too."""
        kept = np.flatnonzero(self._frequencies[0])
        return replace(
            self,
            spellings=[self.spellings[phrase] for phrase in kept],
            keys=self.keys[kept],
            words=self.words[kept],
            labels=csr_array(self.labels[:, kept]),
        )

    def offer(self, batch: Batch) -> Offer:
        document = phrase = np.zeros(0, int)
        features: Floats = np.zeros((len(self.COLUMNS), 0))
        if batch.limits.absent != 0 and (first := batch.first_pass):
            probabilities = probability(first.present_score)
            document, phrase, features = self.propose(first.candidates, probabilities, batch.corpus)
        nowhere = np.zeros(len(phrase), int)
        return Offer(
            document,
            self.keys[phrase],
            nowhere,
            nowhere,
            lambda item: Keyphrase(self.spellings[phrase[item]], 0.0, present=False),
            dict(zip(self.COLUMNS, features, strict=True)),
        )

    def propose(
        self, candidates: Candidates, probabilities: Floats, corpus: CorpusCounts
    ) -> tuple[Ints, Ints, Floats]:
        """Pairs of a document and a phrase that it lacks, and features: shape (COLUMNS, pairs)."""
        tokens = candidates.tokens
        count = len(tokens.documents)
        queries = over_terms(self.terms, *weighted_terms(candidates, probabilities, corpus), count)
        similarity = self._neighbours.search(queries, _NEIGHBOURS)
        rank = np.arange(similarity.nnz) - similarity.indptr[rows_of(similarity)]
        content = tokens.kind == Kind.WORD
        once = np.unique(candidates.stem_group[content], return_index=True)[1]
        words = np.flatnonzero(content)[once]
        strength = word_probabilities(candidates, probabilities)[words] + 1e-3
        has = over_terms(
            self._vocabulary, tokens.document[words], tokens.key[words], strength, count
        )

        near = self._votes(similarity, rank < _NEAREST)
        document, phrase = (near + has @ self._by_rarest_word).nonzero()
        # Most pairs fail at their second word, and need no look at the others.
        is_near = cells_at(near, document, phrase) > 0
        likely = is_near | (cells_at(has, document, self._word_columns[phrase, 1]) > 0)
        document, phrase = document[likely], phrase[likely]
        held = cells_at(has, np.repeat(document, LONGEST), self._word_columns[phrase].ravel())
        held = held.reshape(-1, LONGEST)
        wanted = held.min(axis=1) > 0
        if self.withheld is not None:
            wanted &= ~self.withheld[phrase]
        wanted |= is_near[likely]
        wanted &= ~is_in_text(tokens, document, self.keys[phrase])
        order = np.flatnonzero(wanted)[np.lexsort((phrase[wanted], document[wanted]))]
        document, phrase, held = document[order], phrase[order], held[order]

        weights = (rank >= 0, rank < _NEAREST, similarity.data, similarity.data**3, 1 / (rank + 3))
        votes = [cells_at(self._votes(similarity, weight), document, phrase) for weight in weights]
        chosen, absent = self._frequencies[:, phrase]
        closest = similarity.copy().max(axis=1).toarray().ravel()[document] + 1e-6
        seen, whole, repeated, leading = corpus.phrases[short_keys(self.keys[phrase])]
        features = [
            *votes,
            votes[2] / closest,
            votes[2] / (chosen + 2),
            votes[3] / (chosen + 2),
            closest,
            chosen,
            absent,
            (absent + 0.5) / (chosen + 1),
            (absent + 0.1) / (seen + 1),
            seen,
            *((count + 0.3) / (seen + 1) for count in (whole, repeated, leading)),
            self._sizes[phrase],
            held[:, 0],
            held.min(axis=1),
            held.max(axis=1),
            held.mean(axis=1),
            (held > 0).mean(axis=1),
        ]
        return document, phrase, np.array(features, np.float32)

    def _votes(self, neighbours: csr_array, weights: Array) -> csr_array:
        weighted = (weights.astype(float), neighbours.indices, neighbours.indptr)
        return csr_array(weighted, neighbours.shape) @ self._is_label

    @cached_property
    def _neighbours(self) -> NearestNeighbours:
        return NearestNeighbours(self.vectors)

    @cached_property
    def _is_label(self) -> csr_array:
        return self.labels.sign().astype(float)

    @cached_property
    def _frequencies(self) -> Floats:
        chosen = self._is_label.sum(axis=0)
        return np.stack([chosen, self.labels.sum(axis=0) - chosen])

    @cached_property
    def _vocabulary(self) -> Keys:
        return np.unique(self.words)

    @cached_property
    def _word_columns(self) -> Ints:
        return np.searchsorted(self._vocabulary, self.words)

    @cached_property
    def _sizes(self) -> Ints:
        return 1 + (np.diff(np.sort(self.words), axis=1) != 0).sum(axis=1)

    @cached_property
    def _by_rarest_word(self) -> csr_array:
        phrases = np.arange(len(self.keys))
        shape = (len(self._vocabulary), len(phrases))
        return csr_array((np.ones(len(phrases)), (self._word_columns[:, 0], phrases)), shape)

    def to_arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {"keys": self.keys, "words": self.words, "terms": self.terms}
        arrays["spellings"] = packed_lines(self.spellings)
        return arrays | to_arrays("vectors", self.vectors) | to_arrays("labels", self.labels)

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        keys, words, terms = (arrays[part] for part in ("keys", "words", "terms"))
        vectors = from_arrays("vectors", arrays, len(terms))
        labels = from_arrays("labels", arrays, len(keys))
        return cls(unpacked_lines(arrays["spellings"]), keys, words, terms, vectors, labels)


def weighted_terms(
    candidates: Candidates, probabilities: Floats, corpus: CorpusCounts
) -> tuple[Ints, Keys, Floats]:
    """Unit vectors of TF-IDF, leaning to the likely keyphrases: documents, keys and weights."""
    idf = corpus.idf(corpus.phrases[short_keys(candidates.key)][0])
    of_word = word_probabilities(candidates, probabilities)[candidates.head]
    as_word = (candidates.size == 1) * (1 + np.log(candidates.count) + 3 * np.sqrt(of_word))
    weight = idf * (as_word + (candidates.size > 1) * 4 * np.sqrt(probabilities))
    kept = candidates.ranks(weight) < _TERMS_A_DOCUMENT
    document, weight = candidates.document[kept], weight[kept]
    return (
        document,
        candidates.key[kept],
        weight / np.sqrt(np.bincount(document, weight**2))[document],
    )
