"""Sparse matrices with a row for each document."""

import numpy as np
from scipy.sparse import csr_array

from keyspan.arrays import Array, Arrays, Floats, Ints, Keys, descending_order, stable_order
from keyspan.text.candidates import pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.tokens import Tokens, after

_PIECES = ("data", "indices", "indptr")


def matrix(values: Array, row: Ints, column: Ints, shape: tuple[int, int]) -> csr_array:
    return csr_array((values.astype(np.float32), (row, column)), shape)


def rows_of(cells: csr_array) -> Ints:
    return np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))


def largest(cells: csr_array, most: int, share: float = 0.0) -> csr_array:
    """Each row's `most` largest cells, of those over a `share` of its very largest."""
    row = rows_of(cells)
    firsts = cells.indptr[:-1][np.diff(cells.indptr) > 0]
    tops = np.repeat(np.maximum.reduceat(cells.data, firsts), np.diff(firsts, append=len(row)))
    kept = np.flatnonzero(cells.data > share * tops)
    kept = kept[stable_order(row[kept] * cells.shape[1] + cells.indices[kept])]  # for equal cells
    kept = kept[descending_order(cells.data[kept])]
    kept = kept[stable_order(row[kept])]
    kept = kept[np.arange(len(kept)) - np.searchsorted(row[kept], row[kept]) < most]
    return matrix(cells.data[kept], row[kept], cells.indices[kept], cells.shape)


def cells_at(cells: csr_array, row: Ints, column: Ints) -> Floats:
    cells.sort_indices()
    return cells[row, column] if len(row) else np.zeros(0, np.float32)


def unit_rows(cells: csr_array) -> csr_array:
    row = rows_of(cells)
    lengths = np.sqrt(np.bincount(row, cells.data**2))[row]
    return csr_array(
        ((cells.data / lengths).astype(np.float32), cells.indices, cells.indptr), cells.shape
    )


def terms_of(tokens: Tokens, pairs: bool) -> tuple[Ints, Keys, Ints]:
    """Each document's distinct content words, and perhaps their pairs: document, key and count."""
    content = tokens.kind == Kind.WORD
    first = np.flatnonzero(content & after(content) & pairs)
    document = np.append(tokens.document[content], tokens.document[first])
    keys = np.append(
        tokens.key[content], tokens.key[first] * tokens.scale[first + 1] + tokens.key[first + 1]
    )
    _, once, count = np.unique(
        pair_with_document(document, keys), return_index=True, return_counts=True
    )
    return document[once], keys[once], count


def over_terms(terms: Keys, document: Ints, keys: Keys, values: Array, rows: int) -> csr_array:
    """Less the keys that are not among the sorted `terms`."""
    column = np.searchsorted(terms, keys)
    known = np.append(terms, np.uint64(0))[column] == keys
    return matrix(values[known], document[known], column[known], (rows, len(terms)))


def to_arrays(name: str, cells: csr_array) -> dict[str, Array]:
    return {f"{name}.{piece}": getattr(cells, piece) for piece in _PIECES}


def from_arrays(name: str, arrays: Arrays, columns: int) -> csr_array:
    pieces = tuple(arrays[f"{name}.{piece}"] for piece in _PIECES)
    return csr_array(pieces, (len(pieces[-1]) - 1, columns))
