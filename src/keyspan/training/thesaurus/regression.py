"""A ridge regression for each frequent concept, many at a time."""

import numpy as np
from scipy.sparse import csr_array, hstack

from keyspan.arrays import Floats

_LEAST_DOCUMENTS = 4
_MOST_CONCEPTS = 4000
_AT_ONCE = 64
_PENALTY = 1.0
_ITERATIONS = 6
_LEAST_WEIGHT = 0.01


def linear_weights(vectors: csr_array, subjects: csr_array) -> csr_array:
    """Shape (terms, concepts), without the smallest weights."""
    times = subjects.sum(axis=0)
    frequent = np.argsort(-times, kind="stable")[
        : min(_MOST_CONCEPTS, (times >= _LEAST_DOCUMENTS).sum())
    ]
    by_term, by_concept = csr_array(vectors.T), subjects.tocsc()
    blocks = [csr_array((vectors.shape[1], 0), dtype=np.float32)]
    for start in range(0, len(frequent), _AT_ONCE):
        targets = by_concept[:, frequent[start : start + _AT_ONCE]].toarray(order="C")
        weights = by_term @ _solved(vectors, by_term, targets)
        blocks.append(csr_array(weights * (np.abs(weights) >= _LEAST_WEIGHT)))
    found = hstack(blocks, format="coo")
    return csr_array((found.data, (found.row, frequent[found.col])), (vectors.shape[1], len(times)))


def _solved(vectors: csr_array, by_term: csr_array, targets: Floats) -> Floats:
    """The dual solution, by conjugate gradients. A library would take one column at a time."""
    solution, residual, direction = np.zeros_like(targets), targets, targets.copy()
    size = np.einsum("ij,ij->j", residual, residual)
    for _ in range(_ITERATIONS):
        image = vectors @ (by_term @ direction)
        image += _PENALTY * direction
        step = size / (np.einsum("ij,ij->j", direction, image) + 1e-12)
        solution += step * direction
        residual -= step * image
        size, earlier = np.einsum("ij,ij->j", residual, residual), size
        direction *= size / (earlier + 1e-12)
        direction += residual
    return solution
