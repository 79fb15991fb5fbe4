"""From the links inside clauses to a record's triples, across its sentences and columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyspan.arrays import (
    Ints,
    dense_ranks,
    distinct_pairs,
    first_places,
    is_among,
    ranges,
    stable_order,
)
from keyspan.text.candidates import pair_with_document
from keyspan.text.negation import TermRole
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.triples.clauses import LinkModel, Terms


class Triples(NamedTuple):
    """In order of document. A tag's number is one up, and 0 where the record names none."""

    document: Ints
    item: Ints
    problem: Ints
    action: Ints


class _Statements(NamedTuple):
    """Problems or actions, each with the thing that it is said of, in reading order."""

    term: Ints
    thing: Ints


def find_triples(
    text: Concordance, terms: Terms, names: Sequence[str], model: LinkModel
) -> Triples:
    """Return each thing's problems with each of its actions. `names` has each tag's name."""
    record = _Records(text, terms, len(names) + 1)
    event, item = model.links(terms, names)
    problems, actions = (
        _Statements(event[own], record.thing[item[own]])
        for own in (terms.role[event] == role for role in (TermRole.PROBLEM, TermRole.ACTION))
    )
    is_loose = np.bincount(event, minlength=len(terms.role)) == 0
    problems = record.with_loose_problems(
        problems, np.flatnonzero(is_loose & (terms.role == TermRole.PROBLEM))
    )
    problems = record.as_the_actions_tell(problems, actions)
    actions = record.with_loose_actions(
        problems, actions, np.flatnonzero(is_loose & (terms.role == TermRole.ACTION))
    )
    actions = record.with_answers(problems, actions)
    faulty, worked = (
        distinct_pairs(said.thing, terms.tag[said.term] + 1) for said in (problems, actions)
    )
    thing, problem, action = _joined(*faulty, *worked)
    return Triples(*np.divmod(thing, record.width), problem, action)


class _Records:
    """A thing is an item in one document, however often that names it."""

    def __init__(self, text: Concordance, terms: Terms, width: int) -> None:
        self.terms, self.width, self.content = terms, width, text.content
        self.document = text.document.take(terms.start).astype(np.int64)
        self.paragraph = text.layout.paragraphs.take(terms.start)
        self.items = np.flatnonzero(terms.role == TermRole.ITEM)
        self.thing = self.document * width  # which stands for no item
        self.thing[self.items] += self._referents(text) + 1

    def with_loose_problems(self, problems: _Statements, loose: Ints) -> _Statements:
        """Add the problems with no item in their clause, unless they only repeat another."""
        said = self.document * self.width + self.terms.tag
        loose = loose[~is_among(said[loose], said[problems.term])]
        return _merged(problems, _Statements(loose, self._nearest_thing(loose)))

    def as_the_actions_tell(self, problems: _Statements, actions: _Statements) -> _Statements:
        """Move a problem to another item of its clause, if a later column works on only that one.

        After "GASKET CYLINDER #2 LEAKING", "REPLACED GASKET" tells that the gasket leaked.
        """
        items, clause = self.items, self.terms.clause
        last_action = first_places(self.thing[items], actions.thing[::-1])
        items, last_action = items[last_action >= 0], last_action[last_action >= 0]
        items = items[self.paragraph[actions.term[::-1][last_action]] > self.paragraph[items]]
        items = items[~is_among(self.thing[items], problems.thing)]
        other = first_places(clause[problems.term], clause[items])
        moves = (other >= 0) & ~is_among(problems.thing, actions.thing)
        thing = problems.thing.copy()
        thing[moves] = self.thing[items[other[moves]]]
        return problems._replace(thing=thing)

    def with_loose_actions(
        self, problems: _Statements, actions: _Statements, loose: Ints
    ) -> _Statements:
        """Add the actions with no item in their clause.

        Each is done to the last faulty thing that nothing is done to, or else to what the action
        before it was done to.
        """
        # In "replaced servo", the item is one that the vocabulary lacks.
        names_another = self.content.take(self.terms.stop[loose])
        thing = np.where(
            names_another, self.document[loose] * self.width, self._nearest_thing(loose)
        )
        waiting = _where(problems, ~is_among(problems.thing, actions.thing))
        for earlier in (actions, waiting):
            if len(earlier.term):
                last = np.searchsorted(earlier.term, loose) - 1
                fits = (last >= 0) & (self.document[earlier.term[last]] == self.document[loose])
                fits &= ~names_another | (earlier is waiting)
                thing[fits] = earlier.thing[last[fits]]
        return _merged(actions, _Statements(loose, thing))

    def with_answers(self, problems: _Statements, actions: _Statements) -> _Statements:
        """Let a later column answer a problem, though it names another item.

        With "INTAKE LEAKING" and "REPLACED GASKET", the leak's action is "replaced". Several
        such problems and actions pair off in order.
        """
        waiting = _where(problems, ~is_among(problems.thing, actions.thing))
        free = _where(actions, ~is_among(actions.thing, problems.thing))
        first_waiting = np.full(int(self.document.max(initial=0)) + 1, np.iinfo(np.int32).max)
        np.minimum.at(first_waiting, self.document[waiting.term], self.paragraph[waiting.term])
        free = _where(free, self.paragraph[free.term] > first_waiting[self.document[free.term]])
        if not len(free.term):
            return actions
        # The actions that share a clause and a thing, as "removed & replaced" do, are one answer.
        is_new = np.diff(free.thing, prepend=-1) | np.diff(self.terms.clause[free.term], prepend=-1)
        answers = np.flatnonzero(is_new)
        sizes = np.diff(answers, append=len(free.term))
        document, answered = self.document[waiting.term], self.document[free.term[answers]]
        first, end = (np.searchsorted(answered, document, side) for side in ("left", "right"))
        turn = np.cumsum(np.diff(self.terms.clause[waiting.term], prepend=-1) != 0)
        turn -= turn[np.searchsorted(document, document)]
        answer = np.minimum(first + turn, end - 1)
        count = np.where(end > first, sizes[answer], 0)
        rows = ranges(answers[answer], count)
        return _merged(actions, _Statements(free.term[rows], np.repeat(waiting.thing, count)))

    def _nearest_thing(self, terms: Ints) -> Ints:
        """Return the thing named last before each term, or else first after it, or else none."""
        thing = self.document[terms] * self.width
        following = np.searchsorted(self.items, terms)
        for place in (following, following - 1) if len(self.items) else ():
            item = self.items.take(place, mode="clip")
            thing = np.where(self.document[item] == self.document[terms], self.thing[item], thing)
        return thing

    def _referents(self, text: Concordance) -> Ints:
        """Return each item's tag. A "gasket" is the "intake gasket" that came before it."""
        tag, start, stop = (
            own[self.items] for own in (self.terms.tag, self.terms.start, self.terms.stop)
        )
        is_long = stop - start > 1
        if is_long.any():
            document = self.document[self.items]
            word = dense_ranks(pair_with_document(document, text.text.key[stop - 1]))
            order = stable_order(word)
            latest = order[np.maximum.accumulate(np.arange(len(order)) * is_long[order])]
            refers = is_long[latest] & (word[latest] == word[order])
            tag[order[refers]] = tag[latest[refers]]
        return tag


def _where(statements: _Statements, rows: np.ndarray) -> _Statements:
    return _Statements(statements.term[rows], statements.thing[rows])


def _merged(first: _Statements, second: _Statements) -> _Statements:
    both = _Statements(*map(np.append, first, second))
    return _where(both, np.argsort(both.term, kind="stable"))


def _joined(faulty: Ints, problem: Ints, worked: Ints, action: Ints) -> tuple[Ints, Ints, Ints]:
    """Return each thing's problems with each of its actions. The things of both are sorted."""
    only_worked = worked[(np.diff(worked, prepend=-1) != 0) & ~is_among(worked, faulty)]
    order = np.argsort(np.append(faulty, only_worked), kind="stable")
    thing = np.append(faulty, only_worked)[order]
    problem = np.pad(problem, (0, len(only_worked)))[order]
    first = np.searchsorted(worked, thing)
    count = np.searchsorted(worked, thing, "right") - first
    first, count = np.where(count, first, len(action)), np.maximum(count, 1)
    rows = ranges(first, count)
    return np.repeat(thing, count), np.repeat(problem, count), np.append(action, 0)[rows]
