"""What candidate sources offer, merged into the rows that scorers rank."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from keyspan.arrays import Array, Bools, Floats, Ints, Keys
from keyspan.document import Keyphrase
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.tokens import Tokens


@dataclass(frozen=True)
class Offer:
    """One source's phrases: an item for each occurrence, in order of place.

    A phrase that its document lacks has one item, whose `start` and `stop` are equal.
    """

    document: Ints
    key: Keys
    start: Ints
    stop: Ints
    # How to give an item, if the source knows more than its place: a spelling or a label.
    keyphrase: Callable[[int], Keyphrase] | None = None
    columns: Mapping[str, Array] = field(default_factory=dict)
    # The keys that it gave to (document, closed form), so that a later source can give the same.
    closed_keys: Mapping[tuple[int, str], int] = field(default_factory=dict)


_NOTHING = Offer(np.zeros(0, int), np.zeros(0, np.uint64), np.zeros(0, int), np.zeros(0, int))


def _joined(arrays: Sequence[Array], empty: Array) -> Array:
    if len(arrays) == 1:  # as is usual, and then it needs no copy
        return arrays[0].astype(empty.dtype, copy=False)
    return np.concatenate([empty, *arrays])


class Pool:
    """A row for each distinct phrase of a document: those of `present`, then the absent ones.

    Arrays have the shape (rows,). Where sources offer the same phrase, the first one names it.
    """

    def __init__(self, tokens: Tokens, offers: Sequence[Offer] = ()) -> None:
        self.tokens, self.offers = tokens, tuple(offers)
        self._bounds = list(accumulate((len(offer.key) for offer in offers), initial=0))
        self._document, self._key, self._start, self._stop = (
            _joined([getattr(offer, name) for offer in offers], getattr(_NOTHING, name))
            for name in ("document", "key", "start", "stop")
        )
        self._in_text = self._start < self._stop

    def __len__(self) -> int:
        return len(self.document)

    @cached_property
    def present(self) -> Candidates:
        start, stop, key = (
            column[self._in_text] for column in (self._start, self._stop, self._key)
        )
        if len(self.offers) > 1:
            once = np.unique([start, stop, key.view(np.int64)], axis=1, return_index=True)[1]
            start, stop, key = start[once], stop[once], key[once]
        return Candidates(self.tokens, start, stop, key)

    @cached_property
    def document(self) -> Ints:
        return self.present.document if self._in_text.all() else self._document[self.first_offered]

    @property
    def key(self) -> Keys:
        return self._key[self.first_offered]

    @property
    def is_absent(self) -> Bools:
        return np.arange(len(self)) >= len(self.present)

    @property
    def first_offered(self) -> Ints:
        """The first item that stands for each row, counted through all offers."""
        return self._merged[0]

    @property
    def has_names(self) -> bool:
        return any(offer.keyphrase for offer in self.offers)

    def padded(self, values: Floats) -> Floats:
        """Values for the present rows, with NaN for the absent ones."""
        missing = len(self) - len(values)
        return np.pad(values, (0, missing), constant_values=np.nan) if missing else values

    def offered(self, name: str) -> Floats:
        """A column that a source gives, with NaN for the rows that it did not offer."""
        column = np.full(len(self), np.nan)
        for offer, (rows, once) in reversed(list(zip(self.offers, self._offered, strict=True))):
            if name in offer.columns:
                column[rows] = offer.columns[name][once]
        return column

    def named(self, row: int) -> Keyphrase | None:
        """The row as a source names it, if one does."""
        item = int(self._first_named[row])
        if item < 0:
            return None
        source = bisect_right(self._bounds, item) - 1
        keyphrase = self.offers[source].keyphrase
        return keyphrase(item - self._bounds[source]) if keyphrase else None

    @cached_property
    def _offered(self) -> list[tuple[Ints, Ints]]:
        """For each offer, its rows, and its first item for each."""
        return [
            np.unique(self._merged[1][first:last], True) for first, last in pairwise(self._bounds)
        ]

    @cached_property
    def _first_named(self) -> Ints:
        is_named = np.repeat(
            [bool(offer.keyphrase) for offer in self.offers], np.diff(self._bounds)
        )
        items = self._in_text_first[is_named[self._in_text_first]]
        rows, once = np.unique(self._merged[1][items], return_index=True)
        first = np.full(len(self), -1)
        first[rows] = items[once]
        return first

    @cached_property
    def _in_text_first(self) -> Ints:
        return np.argsort(~self._in_text, kind="stable")

    @cached_property
    def _merged(self) -> tuple[Ints, Ints]:
        """Each row's first item, and each item's row."""
        items = self._in_text_first
        identity = pair_with_document(self._document, self._key)[items]
        _, once, phrase = np.unique(identity, return_index=True, return_inverse=True)
        first = items[once]
        # Present phrases stay sorted by identity, as `Candidates` are. Absent ones go as offered.
        order = np.argsort(np.where(self._in_text[first], -1, first), kind="stable")
        rows = np.empty(len(items), np.int64)
        rows[items] = np.argsort(order)[phrase]
        return first[order], rows
