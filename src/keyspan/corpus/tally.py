"""Adding up the counts of many shards in bounded memory."""

from collections.abc import Iterable, Sequence
from typing import Protocol, Self, TypeVar

MOST_ROWS = 4_000_000


class Counts(Protocol):
    def __len__(self) -> int: ...

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self: ...

    def pruned(self, least: int) -> Self: ...


AnyCounts = TypeVar("AnyCounts", bound=Counts)


def add_up(parts: Iterable[AnyCounts], first: AnyCounts, most_rows: int = MOST_ROWS) -> AnyCounts:
    """Exact up to `most_rows` rows. Past that the rarest are forgotten, and start again from 0."""
    held, rows = [first], len(first)
    for part in parts:
        held.append(part)
        rows += len(part)
        if rows > 1.5 * most_rows:
            held = [_within(first.merge(held), most_rows)]
            rows = len(held[0])
    return first.merge(held)


def _within(counts: AnyCounts, most_rows: int) -> AnyCounts:
    least = 1
    while len(counts) > most_rows:
        least += 1
        counts = counts.pruned(least)
    return counts
