"""The phrases that a model can suggest, and the training documents that had them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from keyspan.corpus.counts import CorpusCounts
from keyspan.corpus.table import short_keys
from keyspan.methods.ranker.rivals import word_chances
from keyspan.text.candidates import LONGEST, Candidates, is_among, ngram_keys, pair_with_document
from keyspan.text.language import Kind
from keyspan.text.tokens import Array

_TERMS_A_DOCUMENT = 60
_NEIGHBOURS = 150
_NEAREST = 30  # whose keyphrases are all candidates
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Bank:
    spellings: list[str]
    keys: Array
    words: Array  # LONGEST content-word keys for each phrase, the rarest in the bank first
    terms: Array  # the sorted keys that number the columns of `vectors`
    vectors: csr_array  # training documents by terms
    labels: csr_array  # training documents by phrases: 1 if present there, 2 if absent

    def restricted(self, documents: Array) -> Self:
        return replace(self, vectors=self.vectors[documents], labels=self.labels[documents])

    def propose(
        self, candidates: Candidates, chance: Array, corpus: CorpusCounts
    ) -> tuple[Array, Array, Array]:
        """Pairs of a document and a phrase that it lacks, with a column of features for each."""
        tokens = candidates.tokens
        count = len(tokens.documents)
        similarity, rank = self._neighbours(
            as_matrix(count, self.terms, *weighted_terms(candidates, chance, corpus))
        )
        content = tokens.kind == Kind.WORD
        once = np.unique(candidates.stem_group[content], return_index=True)[1]
        words = np.flatnonzero(content)[once]
        strength = word_chances(candidates, chance)[words] + 1e-3
        has = as_matrix(
            count, self._vocabulary, tokens.document[words], tokens.key[words], strength
        )

        near = self._votes(similarity, rank < _NEAREST)
        document, phrase = (near + has @ self._by_rarest_word).nonzero()
        held = _at(has, np.repeat(document, LONGEST), self._word_columns[phrase].ravel())
        held = held.reshape(-1, LONGEST)
        wanted = held.min(axis=1) > 0
        # In a restricted bank, a phrase that only the left-out documents had does not exist.
        wanted &= (self._frequencies[0, phrase] > 0) | is_corpus_phrase(self.keys[phrase], corpus)
        wanted |= _at(near, document, phrase) > 0
        wanted &= ~is_in_text(candidates, document, self.keys[phrase])
        order = np.flatnonzero(wanted)[np.lexsort((phrase[wanted], document[wanted]))]
        document, phrase, held = document[order], phrase[order], held[order]

        weights = (rank >= 0, rank < _NEAREST, similarity.data, similarity.data**3, 1 / (rank + 3))
        votes = [_at(self._votes(similarity, one), document, phrase) for one in weights]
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
            *((one + 0.3) / (seen + 1) for one in (whole, repeated, leading)),
            self._sizes[phrase],
            held[:, 0],
            held.min(axis=1),
            held.max(axis=1),
            held.mean(axis=1),
            (held > 0).mean(axis=1),
        ]
        return document, phrase, np.array(features, np.float32)

    def _neighbours(self, queries: csr_array) -> tuple[csr_array, Array]:
        """Each query's nearest training documents, and the rank of each stored similarity."""
        values, columns = [], []
        for first in range(0, queries.shape[0], _ROWS_AT_ONCE):
            for row in (queries[first : first + _ROWS_AT_ONCE] @ self._by_term).toarray():
                best = np.argpartition(-row, min(_NEIGHBOURS, len(row) - 1))[:_NEIGHBOURS]
                best = best[np.lexsort((best, -row[best]))]
                columns.append(best[row[best] > 0])
                values.append(row[columns[-1]])
        bounds = np.cumsum([0, *map(len, columns)])
        rank = np.concatenate([np.arange(len(row)) for row in columns])
        shape = (queries.shape[0], self.vectors.shape[0])
        return csr_array((np.concatenate(values), np.concatenate(columns), bounds), shape), rank

    def _votes(self, neighbours: csr_array, weights: Array) -> csr_array:
        weighted = (weights.astype(float), neighbours.indices, neighbours.indptr)
        return csr_array(weighted, neighbours.shape) @ self._is_label

    @cached_property
    def _by_term(self) -> csr_array:
        return self.vectors.T.tocsr()

    @cached_property
    def _is_label(self) -> csr_array:
        return self.labels.sign().astype(float)

    @cached_property
    def _frequencies(self) -> Array:
        chosen = self._is_label.sum(axis=0)
        return np.stack([chosen, self.labels.sum(axis=0) - chosen])

    @cached_property
    def _vocabulary(self) -> Array:
        return np.unique(self.words)

    @cached_property
    def _word_columns(self) -> Array:
        return np.searchsorted(self._vocabulary, self.words)

    @cached_property
    def _sizes(self) -> Array:
        return 1 + (np.diff(np.sort(self.words), axis=1) != 0).sum(axis=1)

    @cached_property
    def _by_rarest_word(self) -> csr_array:
        phrases = np.arange(len(self.keys))
        shape = (len(self._vocabulary), len(phrases))
        return csr_array((np.ones(len(phrases)), (self._word_columns[:, 0], phrases)), shape)

    def to_arrays(self, name: str) -> dict[str, Array]:
        spellings = "\n".join(self.spellings).encode(errors="replace")
        arrays = {"keys": self.keys, "words": self.words, "terms": self.terms}
        arrays["spellings"] = np.frombuffer(spellings, np.uint8)
        for part, matrix in (("vectors", self.vectors), ("labels", self.labels)):
            arrays |= {f"{part}.{piece}": getattr(matrix, piece) for piece in _MATRIX_PIECES}
        return {f"{name}.{part}": array for part, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> Self:
        def matrix(part: str, width: int) -> csr_array:
            pieces = tuple(arrays[f"{name}.{part}.{piece}"] for piece in _MATRIX_PIECES)
            return csr_array(pieces, (len(pieces[-1]) - 1, width))

        keys, words, terms = (arrays[f"{name}.{part}"] for part in ("keys", "words", "terms"))
        spellings = arrays[f"{name}.spellings"].tobytes().decode().split("\n")
        vectors, labels = matrix("vectors", len(terms)), matrix("labels", len(keys))
        return cls(spellings, keys, words, terms, vectors, labels)


_MATRIX_PIECES = ("data", "indices", "indptr")


def weighted_terms(
    candidates: Candidates, chance: Array, corpus: CorpusCounts
) -> tuple[Array, Array, Array]:
    """Unit vectors of TF-IDF, leaning to the likely keyphrases: documents, keys and weights."""
    idf = corpus.idf(corpus.phrases[short_keys(candidates.key)][0])
    of_word = word_chances(candidates, chance)[candidates.head]
    as_word = (candidates.size == 1) * (1 + np.log(candidates.count) + 3 * np.sqrt(of_word))
    weight = idf * (as_word + (candidates.size > 1) * 4 * np.sqrt(chance))
    kept = candidates.ranks(weight) < _TERMS_A_DOCUMENT
    document, weight = candidates.document[kept], weight[kept]
    return (
        document,
        candidates.key[kept],
        weight / np.sqrt(np.bincount(document, weight**2))[document],
    )


def as_matrix(rows: int, columns: Array, row: Array, keys: Array, values: Array) -> csr_array:
    """Values by row and key, less those whose key is not among the sorted `columns`."""
    column = np.searchsorted(columns, keys).clip(max=len(columns) - 1)
    known = columns[column] == keys
    cells = (values[known].astype(np.float32), (row[known], column[known]))
    return csr_array(cells, (rows, len(columns)))


def is_corpus_phrase(keys: Array, corpus: CorpusCounts) -> Array:
    """Whether each phrase often stands whole, and documents dwell on it."""
    _, whole, repeated, leading = corpus.phrases[short_keys(keys)]
    return (whole >= 3) & (repeated + leading >= 3)


def is_in_text(candidates: Candidates, documents: Array, keys: Array) -> Array:
    """Whether each phrase stands in its document, even where it is no candidate."""
    tokens = candidates.tokens
    unbroken = np.logical_and.accumulate([np.roll(tokens.is_word, -n) for n in range(LONGEST)])
    in_text = pair_with_document(tokens.document, ngram_keys(tokens))[unbroken]
    return is_among(pair_with_document(documents, keys), in_text)


def _at(matrix: csr_array, rows: Array, columns: Array) -> Array:
    matrix.sort_indices()
    return matrix[rows, columns] if len(rows) else np.zeros(0)
