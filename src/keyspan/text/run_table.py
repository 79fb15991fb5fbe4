"""The records of all runs in a text at once, with no string made for a run that is known."""

import threading

import numpy as np

from keyspan.arrays import Array, Ints, Keys, distinct
from keyspan.text.folding import BASE
from keyspan.text.words import RECORD, Runs

_SLOT_BITS = 19
_MOST_RECORDS = 1 << 19
_PADDING = 16  # characters: so many of a run are hashed as two numbers
_WORTH_IT = 5000  # characters
_MASKS = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_BYTES = np.dtype((np.void, RECORD.itemsize))  # copied faster than fields are
_ENDS_A_CLAUSE = np.isin(np.arange(128), list(b".,;:"))


class RunTable:
    """A cache in front of `Runs`. Each slot holds the last run that fell into it."""

    def __init__(self, runs: Runs) -> None:
        self._runs, self._lock = runs, threading.Lock()
        self._slots = np.zeros((1 << _SLOT_BITS, 2), np.uint64)  # a hash, and a place
        self._records, self._used = np.empty(_MOST_RECORDS, _BYTES), 0

    def read(self, text: str) -> tuple[Array, Ints]:
        """The records of the runs between its spaces, and the offset of each."""
        padded = f" {text} {' ' * _PADDING}".encode("ascii", "replace")
        start, length = _places(np.frombuffer(padded, np.uint8)[: len(text) + 2])
        if len(text) < _WORTH_IT:
            records, counts = self._described(text, start, length)
        else:
            hashes = _hashes(text, padded, start, length)
            with self._lock:
                records, counts = self._found(text, start, length, hashes)
        records = records.view(RECORD)
        return records, np.repeat(start, counts) + records["offset"]

    def _found(self, text: str, start: Ints, length: Ints, hashes: Keys) -> tuple[Array, Ints]:
        if self._used > _MOST_RECORDS // 2:
            self._slots[:], self._used = 0, 0
            self._records = np.empty(_MOST_RECORDS, _BYTES)
        slot = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        held, places = self._slots.take(slot, axis=0).T
        missed = np.flatnonzero(held != hashes)
        once, which = distinct(hashes[missed])
        new = missed[once]
        described, sizes = self._described(text, start[new], length[new])
        if self._used + len(described) > len(self._records):
            self._records = np.append(self._records[: self._used], described)
        self._records[self._used : self._used + len(described)] = described
        # A place has the number of a run's first record in its high half, and their count below.
        own = ((self._used + np.cumsum(sizes) - sizes) << 32 | sizes).astype(np.uint64)
        places[missed] = own[which]
        kept = np.flatnonzero(np.diff(slot[new], prepend=-1))  # they are in order of slot
        self._slots[slot[new[kept]]] = np.transpose([hashes[new[kept]], own[kept]])
        self._used += len(described)

        first, counts = places.view(np.int64) >> 32, places.view(np.int64) & 0xFFFFFFFF
        ends = np.cumsum(counts)
        rows = np.repeat(first + counts - ends, counts) + np.arange(ends[-1])
        return self._records.take(rows), counts

    def _described(self, text: str, start: Ints, length: Ints) -> tuple[Array, Ints]:
        bounds = zip(start.tolist(), (start + length).tolist(), strict=True)
        packed = self._runs.of([text[first:last] for first, last in bounds])
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // RECORD.itemsize
        return np.frombuffer(b"".join(packed), _BYTES), sizes


def _places(characters: Array) -> tuple[Ints, Ints]:
    """Each run's start and length. A plain word is parted from its comma, so that it is known."""
    others = np.flatnonzero((characters | 32) - np.uint8(ord("a")) >= 26)
    codes = characters.take(others)
    is_space = codes == ord(" ")
    is_mark = np.zeros_like(is_space)
    is_mark[1:-1] = _ENDS_A_CLAUSE.take(codes[1:-1]) & is_space[:-2] & is_space[2:]
    is_mark[:-1] &= np.diff(others) == 1
    cuts = np.flatnonzero(is_space | is_mark)
    before = others.take(cuts) - 1  # without the first space
    start = (before + is_space.take(cuts))[:-1]
    return start, before[1:] - start


def _hashes(text: str, padded: bytes, start: Ints, length: Ints) -> Keys:
    """Of a run's length, first eight bytes, next eight, and the rest. An empty run's is 0."""
    eights = np.ndarray(len(padded) - 8, "<u8", padded, 1, (1,))
    hashes = _mixed(eights[start] & _MASKS.take(length, mode="clip"))
    longer = np.flatnonzero(length > 8)
    hashes[longer] += eights[start[longer] + 8] & _MASKS.take(length[longer] - 8, mode="clip")

    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    longest = longer[length[longer] > _PADDING]
    extra = length[longest] - _PADDING
    late = np.repeat(start[longest] + length[longest] - np.cumsum(extra), extra)
    rest = np.append(np.flatnonzero(codes > 127), late + np.arange(len(late)))
    run = np.searchsorted(start, rest, "right") - 1
    np.add.at(
        hashes, run, _mixed(_mixed(((rest - start[run]) << 21 | codes[rest]).view(np.uint64)))
    )
    return hashes * np.uint64(BASE) + length.view(np.uint64)


def _mixed(numbers: Keys) -> Keys:
    numbers = numbers * np.uint64(BASE)
    return numbers ^ numbers >> np.uint64(29)
