"""The records of all runs in a text at once, with no string made for a run that is known."""

import threading

import numpy as np

from keyspan.arrays import Array, Ints, Keys, distinct
from keyspan.text.words import BASE, RECORD, Runs

_SLOT_BITS = 19
_MOST_RECORDS = 1 << 19
_LONGEST = 16  # characters that a hash covers
_WORTH_IT = 5000  # characters
_MASKS = np.array([(1 << 8 * min(n, 8)) - 1 for n in range(_LONGEST + 2)], np.uint64)
_BYTES = np.dtype((np.void, RECORD.itemsize))  # copied faster than fields are


class RunTable:
    """A cache in front of `Runs`. Each slot holds the last short ASCII run that fell into it."""

    def __init__(self, runs: Runs) -> None:
        self._runs, self._lock = runs, threading.Lock()
        self._slots = np.zeros((1 << _SLOT_BITS, 2), np.uint64)  # a hash, and a place
        self._records, self._used = np.empty(_MOST_RECORDS, _BYTES), 0

    def read(self, text: str) -> tuple[Array, Ints]:
        """The records of the runs between its spaces, and the offset of each."""
        padded = f" {text} {' ' * _LONGEST}".encode("ascii", "replace")
        characters = np.frombuffer(padded, np.uint8)[: len(text) + 2]
        spaces = np.flatnonzero(characters == ord(" "))
        start, length = spaces[:-1], np.diff(spaces) - 1
        if len(text) < _WORTH_IT:
            records, counts = self._described(text.split(" "))
        else:
            is_odd = length > _LONGEST
            is_odd[np.searchsorted(spaces, np.flatnonzero(characters == ord("?"))) - 1] = True
            hashes = _hashes(padded, start, length)
            # An odd run is looked up by its text each time, so its hash need only be its own.
            hashes[is_odd] = start[is_odd] + 2 * _LONGEST
            with self._lock:
                records, counts = self._found(text, start, length, hashes, is_odd)
        records = records.view(RECORD)
        return records, np.repeat(start, counts) + records["offset"]

    def _found(
        self, text: str, start: Ints, length: Ints, hashes: Keys, is_odd: Array
    ) -> tuple[Array, Ints]:
        if self._used > _MOST_RECORDS // 2:
            self._slots[:], self._used = 0, 0
            self._records = np.empty(_MOST_RECORDS, _BYTES)
        slot = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        held, places = self._slots.take(slot, axis=0).T
        missed = np.flatnonzero(held != hashes)
        once, which = distinct(hashes[missed])
        order = np.argsort(is_odd[missed[once]], kind="stable")
        new = missed[once[order]]
        bounds = zip(start[new].tolist(), (start[new] + length[new]).tolist(), strict=True)
        described, sizes = self._described([text[first:last] for first, last in bounds])
        if self._used + len(described) > len(self._records):
            self._records = np.append(self._records[: self._used], described)
        self._records[self._used : self._used + len(described)] = described
        # A place has the number of a run's first record in its high half, and their count below.
        own = ((self._used + np.cumsum(sizes) - sizes) << 32 | sizes).astype(np.uint64)
        places[missed] = own[np.argsort(order)][which]
        kept = np.flatnonzero(~is_odd[new])
        kept = kept[distinct(slot[new[kept]])[0]]
        self._slots[slot[new[kept]]] = np.transpose([hashes[new[kept]], own[kept]])
        self._used += int(sizes[~is_odd[new]].sum())

        first, counts = places.view(np.int64) >> 32, places.view(np.int64) & 0xFFFFFFFF
        ends = np.cumsum(counts)
        rows = np.repeat(first + counts - ends, counts) + np.arange(ends[-1])
        return self._records.take(rows), counts

    def _described(self, runs: list[str]) -> tuple[Array, Ints]:
        packed = self._runs.of(runs)
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // RECORD.itemsize
        return np.frombuffer(b"".join(packed), _BYTES), sizes


def _hashes(padded: bytes, start: Ints, length: Ints) -> Keys:
    """Of a run's length, its first eight bytes and its next eight. An empty run's is 0."""
    eights = np.ndarray(len(padded) - 8, "<u8", padded, 1, (1,))
    hashes = (eights[start] & _MASKS.take(length, mode="clip")) * np.uint64(BASE)
    longer = np.flatnonzero(length > 8)
    rest = eights[start[longer] + 8] & _MASKS.take(length[longer] - 8, mode="clip")
    hashes ^= hashes >> np.uint64(29)
    hashes[longer] += rest
    hashes *= np.uint64(BASE)
    return hashes + length.view(np.uint64)
