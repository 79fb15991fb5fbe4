"""Linking each problem and action of a record to the item that it is said of."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyspan.arrays import Bools, Ints, dense_ranks, is_among, stable_order
from keyspan.text.candidates import pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.mentions import Mentions
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.records import Settings
from keyspan.workbench.tagging import Tag, Tagging, distinct_pairs
from keyspan.workbench.term_index import TermIndex

_ITEM, _PROBLEM, _ACTION = range(3)
_FAR = 1 << 29
_LONGEST_LIST = 3  # "pump, hose and valve"


class Triples(NamedTuple):
    """In order of document. A tag's number is one up, and 0 where the record names none."""

    document: Ints
    item: Ints
    problem: Ints
    action: Ints


class Linker:
    """Keeps a project's triples, and links anew only the documents that a decision touches."""

    def __init__(self, text: Concordance, settings: Settings, present: Bools) -> None:
        self._text, self._settings, self._present = text, settings, present
        self._triples, self._updates = Triples(*np.zeros((4, 0), int)), 0
        self._tags: list[Tag] = []

    def triples(self, index: TermIndex) -> Triples:
        touched = index.retagged > self._updates
        tagging = Tagging(self._text, index, self._settings, self._present & touched)
        numbers = {tag: index for index, tag in enumerate(tagging.tags, 1)}
        renumbered = np.array([0, *(numbers.get(tag, 0) for tag in self._tags)])
        document, *tags = (triple[~touched[self._triples.document]] for triple in self._triples)
        kept = (document, *(renumbered[tag] for tag in tags))
        both = list(map(np.append, kept, _find_triples(tagging, self._settings.roles)))
        order = np.argsort(both[0], kind="stable")
        self._triples = Triples(*(column[order] for column in both))
        self._tags, self._updates = tagging.tags, index.updates
        return self._triples


def _find_triples(tagging: Tagging, roles: Sequence[str | None]) -> Triples:
    """`roles` has the types of items, problems and actions."""
    text, width = tagging.text, len(tagging.tags) + 1
    of_type = {name: role for role, name in enumerate(roles) if name}
    role = np.array([of_type.get(tag.type or "", -1) for tag in tagging.tags], np.int8)
    mentions = tagging.longest
    role = role[mentions.number]
    items, said = _heads(text, mentions.where(role == _ITEM)), mentions.where(role > _ITEM)
    is_action = role[role > _ITEM] == _ACTION
    document = text.document[said.start].astype(np.int64)
    # A thing is an item in one document, however often that names it.
    thing = text.document[items.start].astype(np.int64) * width + items.number + 1
    item = _linked(text, items, said, is_action, thing, width)
    kept = np.flatnonzero(item > -2)
    rows, others = _shared(text, items, item[kept])
    rows, item = np.append(kept, kept[rows]), np.append(item[kept], others)
    owner = np.where(item < 0, document[rows] * width, np.append(thing, 0)[item])
    tag, is_action = said.number[rows] + 1, is_action[rows]
    problems, actions = (distinct_pairs(owner[own], tag[own]) for own in (~is_action, is_action))
    owner, problem, action = _joined(*problems, *actions)
    return Triples(*np.divmod(owner, width), problem, action)


def _heads(text: Concordance, items: Mentions) -> Mentions:
    """Items side by side are one, named by the last. "gasket" may be an earlier "intake gasket"."""
    is_last = np.append(items.start[1:] != items.stop[:-1], True)[: len(items.start)]
    tag, stop = items.number[is_last], items.stop[is_last]
    is_long = (items.stop - items.start)[is_last] > 1
    if is_long.any():
        document = text.document[stop - 1]
        word = dense_ranks(pair_with_document(document, text.text.key[stop - 1]))
        order = stable_order(word)
        latest = order[np.maximum.accumulate(np.arange(len(order)) * is_long[order])]
        refers = (
            is_long[latest] & (word[latest] == word[order]) & (document[latest] == document[order])
        )
        tag[order[refers]] = tag[latest[refers]]
    return Mentions(tag, items.start[np.roll(is_last, 1)], stop)


def _linked(
    text: Concordance, items: Mentions, said: Mentions, is_action: Bools, thing: Ints, width: int
) -> Ints:
    """For each problem and action its row in `items`; -1 for none, and -2 if it only repeats."""
    if not len(items.start):
        return np.full(len(said.start), -1)
    following = np.searchsorted(items.start, said.start)
    document, clause = text.document[said.start], text.clause[said.start]
    previous, following = np.maximum(following - 1, 0), np.minimum(following, len(thing) - 1)
    gaps, in_record = [], []
    for near, gap in (
        (previous, said.start - items.stop[previous]),
        (following, items.start[following] - said.stop),
    ):
        in_record.append((text.document[items.start[near]] == document) & (gap >= 0))
        gaps.append(np.where((text.clause[items.start[near]] == clause) & (gap >= 0), gap, _FAR))
    # In its clause the nearer item counts. Of two, a problem follows its item and an action leads.
    item = np.where(2 * gaps[1] - is_action < 2 * gaps[0], following, previous)
    is_linked = np.minimum(*gaps) < _FAR
    loose = np.flatnonzero(~is_linked)
    item[loose] = np.where(in_record[0], previous, np.where(in_record[1], following, -1))[loose]

    # "Stop drilled crack" repeats a problem, and is done to the last item that nothing is done to.
    pairs = document.astype(np.int64) * width + said.number
    problems, actions = loose[~is_action[loose]], loose[is_action[loose] & in_record[0][loose]]
    item[problems[is_among(pairs[problems], pairs[is_linked])]] = -2
    faulty = item[~is_action & (item >= 0)]
    waiting = np.sort(faulty[~is_among(thing[faulty], thing[item[is_action & is_linked]])])
    if len(waiting):
        last = waiting[np.searchsorted(waiting, previous[actions], "right") - 1]
        fits = (last <= previous[actions]) & (thing[last] // width == document[actions])
        item[actions[fits]] = last[fits]
    return item


def _shared(text: Concordance, items: Mentions, item: Ints) -> tuple[Ints, Ints]:
    """An item of which nothing is said shares what is said of the next one in its list.

    Gives rows of `item`, each with a further item that it holds for.
    """
    between = text.kind[items.stop[:-1]]
    is_listed = (items.start[1:] - items.stop[:-1] == 1) & (
        (between == Kind.CONJUNCTION) | (between == Kind.COMMA)
    )
    is_bare = np.bincount(item[item >= 0], minlength=len(items.start)) == 0
    found = [(item[:0], item[:0])]
    for step, joins in ((1, np.append(is_listed, False)), (-1, np.append(False, is_listed))):
        rows = np.flatnonzero(item >= 0)
        other = item[rows]
        for _ in range(_LONGEST_LIST):
            goes_on = joins[other]
            rows, other = rows[goes_on], other[goes_on] + step
            rows, other = rows[is_bare[other]], other[is_bare[other]]
            found.append((rows, other))
    rows, others = map(np.concatenate, zip(*found, strict=True))
    return rows, others


def _joined(faulty: Ints, problem: Ints, worked: Ints, action: Ints) -> tuple[Ints, Ints, Ints]:
    """Each thing's problems with each of its actions; the things of both are sorted."""
    only_worked = worked[(np.diff(worked, prepend=-1) != 0) & ~is_among(worked, faulty)]
    order = np.argsort(np.append(faulty, only_worked), kind="stable")
    thing = np.append(faulty, only_worked)[order]
    problem = np.pad(problem, (0, len(only_worked)))[order]
    first = np.searchsorted(worked, thing)
    count = np.searchsorted(worked, thing, "right") - first
    first, count = np.where(count, first, len(action)), np.maximum(count, 1)
    rows = np.repeat(first + count - np.cumsum(count), count) + np.arange(count.sum())
    return np.repeat(thing, count), np.repeat(problem, count), np.append(action, 0)[rows]
