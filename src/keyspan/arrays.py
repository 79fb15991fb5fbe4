"""Arrays by their dtype, and the named arrays in which a model is stored."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Keys = NDArray[np.uint64]  # hashes of the stems of phrases
Hashes = NDArray[np.uint32]
Strings = NDArray[np.str_]
Array = NDArray[Any]  # where several dtypes will do
Arrays = Mapping[str, Array]


def prefixed(prefix: str, arrays: Arrays) -> dict[str, Array]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> dict[str, Array]:
    """Undo `prefixed`, and leave out the other arrays. An empty prefix takes all."""
    start = prefix and f"{prefix}."
    return {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}


def sums(groups: Ints, values: Array, count: int) -> Floats:
    """Shape (count,): the sum of the values in each group."""
    return np.asarray(np.bincount(groups, values, count), float)


def is_among(keys: Array, others: Array) -> Bools:
    """As `np.isin`, which is ten times slower on hashes."""
    if not len(others):
        return np.zeros(np.shape(keys), bool)
    ordered = np.sort(others)
    found: Bools = ordered.take(np.searchsorted(ordered, keys), mode="clip") == keys
    return found


def dense_ranks(values: Array) -> Ints:
    """For each integer, how many distinct ones are lower."""
    order = stable_order(values)
    ordered, ranks = values.take(order), np.zeros(len(values), np.int64)
    ranks[order[1:]] = np.cumsum(ordered[1:] != ordered[:-1])
    return ranks


def distinct(values: Array) -> tuple[Ints, Ints]:
    """A place of each distinct integer, from the lowest; and `dense_ranks`."""
    ranks = dense_ranks(values)
    places = np.empty(ranks.max(initial=-1) + 1, np.int64)
    places[ranks] = np.arange(len(ranks))
    return places, ranks


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Return each pair once, in order. No number may be negative."""
    bits = int(second.max(initial=0)).bit_length()
    pairs = np.sort(first.astype(np.int64) << bits | second)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> bits, pairs & ((1 << bits) - 1)


def ranges(first: Ints, count: Ints) -> Ints:
    """Return `count` numbers from each `first` on, in one array."""
    return np.repeat(first + count - np.cumsum(count), count) + np.arange(count.sum())


def stable_order(numbers: Array) -> Ints:
    """A stable `np.argsort` of integers, none negative.

    Sorting values is several times quicker, so each one's place is put into its low bits.
    """
    bits = len(numbers).bit_length()
    free = 64 - int(numbers.max(initial=1)).bit_length()
    packed = numbers.astype(np.uint64) << np.uint64(free) & np.uint64((1 << 64) - (1 << bits))
    packed |= np.arange(len(numbers), dtype=np.uint64)
    packed.sort()
    order = packed.view(np.int64) & ((1 << bits) - 1)
    if free < bits and ((ordered := numbers.take(order))[1:] < ordered[:-1]).any():
        return order[np.argsort(ordered, kind="stable")]  # some differed in the low bits only
    return order


def descending_order(values: Floats) -> Ints:
    """Stable, with NaN last."""
    bits = (0.0 - np.where(np.isnan(values), -np.inf, values).astype(float)).view(np.int64)
    return stable_order((bits ^ (bits >> 63 | -1 << 63)).view(np.uint64))


def first_places(wanted: Array, values: Array) -> Ints:
    """For each wanted value, its first place among the values, or -1."""
    known, first = np.unique(values, return_index=True)
    if not len(known):
        return np.full(len(wanted), -1)
    place = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return np.where(known[place] == wanted, first[place], -1)


def probability(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def packed_lines(phrases: Sequence[str]) -> Array:
    """Return phrases as one array of bytes, which needs no pickle."""
    return np.frombuffer("\n".join(phrases).encode(errors="replace"), np.uint8)


def unpacked_lines(stored: Array) -> list[str]:
    return stored.tobytes().decode().split("\n") if len(stored) else []
