"""The training documents that are most like a new one, for its absent phrases or its subjects."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

_QUERIES_AT_ONCE = 64


@dataclass(frozen=True)
class NearestNeighbours:
    vectors: csr_array  # training documents by terms, each of unit length

    def search(self, queries: csr_array, most: int, least_share: float = 0.0) -> csr_array:
        """Return the cosines of each query's nearest documents, stored from the nearest on.

        Those under `least_share` of the very nearest one's cosine are left out.
        """
        cosines, columns = [np.zeros(0, np.float32)], [np.zeros(0, int)]
        for first in range(0, queries.shape[0], _QUERIES_AT_ONCE):
            similar = csr_array(queries[first : first + _QUERIES_AT_ONCE] @ self._by_term)
            for start, stop in zip(similar.indptr[:-1], similar.indptr[1:], strict=True):
                row, documents = similar.data[start:stop], similar.indices[start:stop]
                cutoff = np.partition(row, -most)[-most] if len(row) > most else 0
                near = np.flatnonzero((row >= cutoff) & (row > least_share * row.max(initial=0)))
                near = near[np.lexsort((documents[near], -row[near]))][:most]
                cosines.append(row[near])
                columns.append(documents[near])
        cells = np.concatenate(cosines), np.concatenate(columns), np.cumsum(list(map(len, columns)))
        return csr_array(cells, (queries.shape[0], self.vectors.shape[0]))

    @cached_property
    def _by_term(self) -> csr_array:
        return csr_array(self.vectors.T)
