"""What labelled documents say about a new one: by its neighbours, and by a linear model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from keyspan.arrays import Array, Arrays, Floats, Ints, Keys
from keyspan.pipeline import matrices
from keyspan.pipeline.matrices import largest, over_terms, unit_rows
from keyspan.pipeline.nearest_neighbours import NearestNeighbours

_TERMS_A_DOCUMENT = 100
_NEIGHBOURS = 50
_LEAST_SIMILAR = 0.3  # of the nearest one's similarity


def vectors_of(counts: csr_array, idf: Floats) -> csr_array:
    """Unit vectors of TF-IDF, from counts of terms."""
    weighted = counts.copy()
    weighted.data = (1 + np.log(counts.data)) * idf[counts.indices]
    return unit_rows(largest(weighted, _TERMS_A_DOCUMENT))


@dataclass(frozen=True)
class LabelledDocuments:
    terms: Keys  # sorted: words, and pairs of them
    idf: Floats
    vectors: csr_array  # training documents by terms
    subjects: csr_array  # training documents by concepts
    weights: csr_array  # terms by concepts, for the frequent ones
    named: Ints  # shape (2, concepts): the documents that name each, and those that also have it

    def vectors_for(self, terms: tuple[Ints, Keys, Ints], documents: int) -> csr_array:
        return vectors_of(over_terms(self.terms, *terms, documents), self.idf)

    def neighbours(self, vectors: csr_array) -> csr_array:
        """Shape (documents, training documents): the similarity of the nearest."""
        return self._nearest.search(vectors, _NEIGHBOURS, _LEAST_SIMILAR)

    @cached_property
    def centroids(self) -> csr_array:
        """Terms by concepts: the usual terms of each one's documents, however few."""
        return csr_array(unit_rows(largest(csr_array(self.subjects.T @ self.vectors), 100)).T)

    @cached_property
    def frequencies(self) -> Floats:
        return self.subjects.sum(axis=0)

    @cached_property
    def _nearest(self) -> NearestNeighbours:
        return NearestNeighbours(self.vectors)

    def to_arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {"terms": self.terms, "idf": self.idf, "named": self.named}
        for name in ("vectors", "subjects", "weights"):
            arrays |= matrices.to_arrays(name, getattr(self, name))
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        terms, concepts = arrays["terms"], arrays["named"].shape[1]
        widths = {"vectors": len(terms), "subjects": concepts, "weights": concepts}
        vectors, subjects, weights = (
            matrices.from_arrays(name, arrays, width) for name, width in widths.items()
        )
        return cls(terms, arrays["idf"], vectors, subjects, weights, arrays["named"])
