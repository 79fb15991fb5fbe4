"""Linking a problem or an action to the items of its clause, by trees that learned from MaintIE."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from keyspan.arrays import Ints, Keys, Strings, distinct, first_places, ranges
from keyspan.pipeline.scorers.forest import Forest
from keyspan.text.mentions import Mentions
from keyspan.text.negation import TermRole
from keyspan.text.same_term import closed_form
from keyspan.workbench.layout import Layout

MODEL_FILE = Path(__file__).with_name("links.npz")
_REACH = 7  # terms on either side
_BASE = np.uint64(1_000_003)


class Gap(IntEnum):
    """What stands between a term and the one before it."""

    NOTHING = 0
    WORDS = 1
    CONJUNCTION = 2
    PREPOSITION = 3
    NEW_CLAUSE = 4


class Terms:
    """The items, problems and actions of some records, in reading order and with no overlap."""

    def __init__(self, mentions: Mentions, role: Ints, layout: Layout) -> None:
        self.tag, self.start, self.stop = mentions
        self.role = role
        sentences, commas, conjunctions, prepositions, words = (
            count.take(self.start - 1) != np.roll(count.take(self.stop - 1), 1)
            for count in layout[1:]
        )
        is_list = (role == np.roll(role, 1)) & ~words  # "removed, cleaned and fitted"
        self.gap = np.select(
            [sentences | commas & ~is_list, conjunctions | commas, prepositions, words],
            [Gap.NEW_CLAUSE, Gap.CONJUNCTION, Gap.PREPOSITION, Gap.WORDS],
            Gap.NOTHING,
        ).astype(np.int8)
        self.gap[:1] = Gap.NEW_CLAUSE
        self.clause = np.cumsum(self.gap == Gap.NEW_CLAUSE, dtype=np.int32)

    def pairs(self) -> tuple[Ints, Ints]:
        """Return each problem or action with each item near it in its clause, in order."""
        events = np.flatnonzero(self.role != TermRole.ITEM)
        items = np.flatnonzero(self.role == TermRole.ITEM)
        starts = np.flatnonzero(self.gap == Gap.NEW_CLAUSE)
        clause = self.clause.take(events)
        items_before = np.append(0, np.cumsum(self.role == TermRole.ITEM))
        first = items_before[np.maximum(starts[clause - 1], events - _REACH)]
        end = np.minimum(np.append(starts, len(self.role))[clause], events + _REACH + 1)
        count = items_before[end] - first
        return np.repeat(events, count), items[ranges(first, count)]

    def features(self, event: Ints, item: Ints) -> dict[str, Ints]:
        """Return small numbers that describe each pair, apart from its words."""
        role, gap, is_item = self.role, self.gap, self.role == TermRole.ITEM
        gap_after = np.roll(gap, -1)
        around = {
            "gap before": gap,
            "gap after": gap_after,
            "role before": np.roll(role, 1) * (gap != Gap.NEW_CLAUSE),
            "role after": np.roll(role, -1) * (gap_after != Gap.NEW_CLAUSE),
        }
        features = {"role": role.take(event), "item follows": (item > event).astype(np.int8)}
        for name, values in around.items():
            features |= {f"event's {name}": values.take(event), f"item's {name}": values.take(item)}
        first, last = np.minimum(event, item), np.maximum(event, item)
        ends_a_compound = is_item & ((gap_after > Gap.WORDS) | ~np.roll(is_item, -1))
        counted = {
            "items": is_item,
            "compounds": ends_a_compound,
            "problems": role == TermRole.PROBLEM,
            "actions": role == TermRole.ACTION,
        }
        for name, marks in counted.items():
            count = np.cumsum(marks, dtype=np.int8)
            features[f"{name} between"] = count.take(last - 1) - count.take(first)
        for kind in (Gap.CONJUNCTION, Gap.PREPOSITION):
            count = np.cumsum(gap == kind, dtype=np.int8)
            features[f"{kind.name.lower()}s between"] = count.take(last) - count.take(first)
        # A compound is a run of items, such as "air conditioner compressor".
        ends = np.flatnonzero(ends_a_compound)
        begins = np.flatnonzero(is_item & np.roll(ends_a_compound | ~is_item, 1))
        compound = np.cumsum(ends_a_compound).take(item) - ends_a_compound.take(item)
        begin, end = begins[compound], ends[compound]
        features |= {"items before": item - begin, "items after": end - item}
        for name, values in around.items():
            features[f"compound's {name}"] = values.take(begin if "before" in name else end)
        starts = np.flatnonzero(np.diff(event, prepend=-1))
        sizes = np.diff(starts, append=len(event))
        following = np.repeat(np.add.reduceat(item > event, starts, dtype=int), sizes)
        features["items on the other side"] = np.minimum(
            np.where(item > event, np.repeat(sizes, sizes) - following, following), 2
        )
        return features


@dataclass(frozen=True)
class LinkModel:
    forest: Forest
    words: Strings  # that the trees know, so that they can tell a substance from a part

    @classmethod
    def read(cls, file: Path) -> Self:
        with np.load(file) as arrays:
            return cls(Forest.from_arrays(arrays), arrays["words"])

    def save(self, file: Path) -> None:
        np.savez_compressed(file, words=self.words, **self.forest.to_arrays())  # type: ignore[arg-type]

    def links(self, terms: Terms, names: Sequence[str]) -> tuple[Ints, Ints]:
        """Link each problem and action to its likeliest item, and to any other that is likely.

        Args:
            names: The name of each tag.
        """
        event, item = terms.pairs()
        if not len(event):
            return event, item
        features = described(terms, event, item, names, self.words)
        example, kind = distinct(_hashed(features))  # records repeat a few patterns
        columns = word_columns({name: own[example] for name, own in features.items()}, self.words)
        odds = self.forest.score(columns, len(example))[kind]
        starts = np.flatnonzero(np.diff(event, prepend=-1))
        best = np.repeat(np.maximum.reduceat(odds, starts), np.diff(starts, append=len(event)))
        is_linked = (odds == best) | (odds > 0)
        return event[is_linked], item[is_linked]


@cache
def bundled_model() -> LinkModel:
    return LinkModel.read(MODEL_FILE)


def last_word(name: str) -> str:
    return closed_form(name.replace("_", " ").rstrip().rpartition(" ")[2], "en")


def described(
    terms: Terms, event: Ints, item: Ints, names: Sequence[str], words: Strings
) -> dict[str, Ints]:
    """Return the pairs' features, with each term's last word as its number among `words`."""
    used = np.flatnonzero(np.bincount(terms.tag)).tolist()
    number = np.zeros(len(names), np.int16)
    number[used] = first_places(np.array([last_word(names[tag]) for tag in used], str), words)
    features = terms.features(event, item)
    return features | {
        "event": number[terms.tag[event]],
        "item": number[terms.tag[item]],
        "next": np.where(
            features["items after"] > 0, number[terms.tag.take(item + 1, mode="clip")], -1
        ),
    }


def word_columns(features: Mapping[str, Ints], words: Strings) -> dict[str, np.ndarray]:
    """Return the features as the trees read them, with a column for each known word."""
    columns: dict[str, np.ndarray] = dict(features)
    event, item, following = (columns.pop(name) for name in ("event", "item", "next"))
    for number, word in enumerate(words):
        columns[f"word {word}"] = (event == number) | (item == number)
        columns[f"before {word}"] = following == number
    return columns


def _hashed(features: Mapping[str, Ints]) -> Keys:
    keys = np.zeros(len(features["role"]), np.uint64)
    for values in features.values():
        keys *= _BASE
        keys += values.astype(np.uint64)
    return keys
