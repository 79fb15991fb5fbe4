"""Rows of counts, found by hash."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from keyspan.arrays import Array, Arrays, Bools, Floats, Hashes, Ints

_WORTH_AN_INDEX = 500  # rows of the table for each key that is asked for
_STEPS = 3
_LARGE = 255  # stands for a count that does not fit into a byte


def short_keys(keys: Array, salt: int = 0) -> Hashes:
    """32-bit table keys. Different salts keep different kinds of count apart in one table."""
    mixed = np.add(keys, np.uint64(salt << 40), dtype=np.uint64, casting="unsafe")
    mixed *= np.uint64(0xD6E8FEB86659FD93)
    mixed >>= np.uint64(32)
    return mixed.astype(np.uint32)


@dataclass(frozen=True)
class Table:
    """Sorted keys with a row of counts each. Column 0 is how often the key was seen."""

    keys: Array  # shape (rows,), of any unsigned dtype
    counts: Ints  # shape (rows, columns)

    @classmethod
    def count(cls, keys: Array, columns: Sequence[Array]) -> Self:
        """Sum each column over equal keys."""
        distinct, row = np.unique(keys, return_inverse=True)
        counts = np.empty((len(distinct), len(columns)), np.int32)
        for index, column in enumerate(columns):
            counts[:, index] = np.bincount(row, column, len(distinct))
        return cls(distinct, counts)

    @classmethod
    def merge(cls, tables: Sequence[Self]) -> Self:
        keys = np.concatenate([table.keys for table in tables])
        return cls.count(keys, list(np.concatenate([table.counts for table in tables]).T))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, keys: Array) -> Floats:
        """Shape (columns, keys), with zero for an unknown key."""
        if not len(self.keys):
            return np.zeros((self.counts.shape[1], len(keys)), np.float32)
        rows = self._rows(keys)
        is_known = self.keys.take(rows) == keys
        found = self._counts_in(rows * is_known)  # an unknown key reads a row that is at hand
        found *= is_known
        return found

    def _counts_in(self, rows: Ints) -> Floats:
        return self.counts.take(rows, axis=0).T.astype(np.float32, order="C")

    def _rows(self, keys: Array) -> Ints:
        """Where each key is, if anywhere. Hashes spread evenly, so few steps find most."""
        last = len(self.keys) - 1
        if len(keys) * _WORTH_AN_INDEX < last:
            return np.searchsorted(self.keys, keys).clip(max=last)
        shift, firsts = self._buckets
        rows = firsts.take(keys >> shift).astype(np.int64)
        behind = np.flatnonzero(self.keys.take(rows) < keys)
        for _ in range(_STEPS):
            rows[behind] = further = np.minimum(rows[behind] + 1, last)
            behind = behind[self.keys.take(further) < keys[behind]]
        rows[behind] = np.searchsorted(self.keys, keys[behind]).clip(max=last)
        return rows

    @cached_property
    def _buckets(self) -> tuple[int, Ints]:
        """The first row for each value of a key's highest bits; the last row if it has none."""
        bits = len(self.keys).bit_length()
        shift = 8 * self.keys.itemsize - bits
        firsts = np.full(1 << bits, len(self.keys) - 1, np.int32)
        # Of the rows that are put into one place, the last one stays.
        firsts[self.keys[::-1] >> shift] = np.arange(len(self.keys) - 1, -1, -1, dtype=np.int32)
        return shift, firsts

    def without(self, part: "Table") -> "Table":
        return Table(self.keys, self.counts - part[self.keys].T.astype(np.int32))

    def pruned(self, least: int) -> "Table":
        """Forget what was seen fewer than `least` times."""
        return self.where(self.counts[:, 0] >= least)

    def where(self, kept: Bools) -> "Table":
        return Table(self.keys[kept], self.counts[kept])

    def to_arrays(self) -> dict[str, Array]:
        # Gaps between keys byte by byte, and counts column by column, compress far better.
        gaps = np.diff(self.keys, prepend=np.uint32(0)).astype("<u4")
        gap_bytes = gaps.view(np.uint8).reshape(-1, 4).T[: 3 + (gaps >> 24).any()]
        counts = self.counts.T
        is_large = (counts < 0) | (counts >= _LARGE)
        return {
            "gap_bytes": np.ascontiguousarray(gap_bytes),
            "small": np.ascontiguousarray(np.where(is_large, _LARGE, counts), np.uint8),
            "large": self.counts[is_large.T],
        }

    @staticmethod
    def from_arrays(arrays: Arrays) -> "Table":
        if "gaps" in arrays:  # as format 1 has them
            keys = np.cumsum(arrays["gaps"], dtype=np.uint32)
            return Table(keys, np.ascontiguousarray(arrays["counts"].T))
        return _StoredTable(arrays["gap_bytes"], arrays["small"], arrays["large"])


class _StoredTable(Table):
    """It keeps a byte for each count, so it opens sooner and stays in the processor's cache."""

    def __init__(self, gap_bytes: Array, small: Array, large: Ints) -> None:
        self._gap_bytes, self._small, self._large = gap_bytes, small, large

    @cached_property
    def keys(self) -> Array:
        gaps = _in_words(self._gap_bytes).view("<u4").ravel()
        return np.cumsum(gaps, out=gaps)

    @cached_property
    def counts(self) -> Ints:
        counts = np.stack(list(self._small), axis=1).astype(np.int32)
        counts[counts == _LARGE] = self._large
        return counts

    def _counts_in(self, rows: Ints) -> Floats:
        packed, large = self._packed
        own = packed.take(rows, axis=0)
        found = own[:, : len(self._small)].T.astype(np.float32, order="C")
        overflowing = np.flatnonzero(own[:, 0] == _LARGE)
        exact = large.take(own.view("<u4")[:, 0][overflowing] >> 8, axis=0)
        for column, counts in zip(found, exact.T, strict=True):
            column[overflowing] = counts
        return found

    @cached_property
    def _packed(self) -> tuple[Array, Floats]:
        """A row with a large count has that mark in its first byte, and its number in the next."""
        packed, columns = _in_words(self._small), len(self._small)
        marked = np.flatnonzero(self._small.max(axis=0) == _LARGE)
        large = packed[marked, :columns].astype(np.float32)
        large[large == _LARGE] = self._large
        packed.view("<u4")[marked, 0] = np.arange(len(marked)) << 8 | _LARGE
        return packed, large


def _in_words(columns: Array) -> Array:
    """Columns of bytes as rows, filled up to whole 32-bit words."""
    rows = np.zeros((columns.shape[1], len(columns) + -len(columns) % 4), np.uint8)
    np.stack(list(columns), axis=1, out=rows[:, : len(columns)])
    return rows
