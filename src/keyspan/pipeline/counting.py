"""Which mentions of terms count. Vocabularies, `terms`, `themes` and the workbench all ask here."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.pipeline.denial import denials
from keyspan.text.mentions import Mentions
from keyspan.text.negation import TermRole, is_denied, is_failing_function
from keyspan.text.tokens import Tokens

_NAMES_OF_ROLES = {
    "item": r"i|(?:item|part|component|equipment|asset|object|function|property)s?",
    "problem": r"p|(?:problem|fault|failure|defect|symptom|state|damage|issue)s?",
    "action": r"s|(?:solution|action|repair|work)s?|activit(?:y|ies)",
}


class Verdict(IntEnum):
    """What a mention counts as."""

    STATED = 0
    FAILING = 1  # the problem "not working", of an untyped "working"
    DENIED = 2
    HIDDEN = 3  # by a longer term of its role
    ELSEWHERE = 4  # than in the column that its type is tied to, or in a removed document


class TermType(NamedTuple):
    """A type of terms, with all that decides whether their mentions count."""

    name: str | None = None
    role: str | None = None  # "item", "problem" or "action"
    column: str | None = None  # the only one in which it counts
    nested: bool = False  # whether it counts inside a longer term of its role too


def role_by_name(type_name: str | None) -> str | None:
    """Return the role that a type's name tells, such as "Part" or Nestor's "I"."""
    patterns = _NAMES_OF_ROLES.items()
    name = (type_name or "").lower()
    return next((role for role, pattern in patterns if re.fullmatch(pattern, name)), None)


class Counting:
    """Judges mentions that are numbered as the given types are."""

    def __init__(self, types: Sequence[TermType]) -> None:
        distinct = {kind: index for index, kind in enumerate(dict.fromkeys(types))}
        numbers = np.fromiter(map(distinct.__getitem__, types), np.int32)
        # A type without a role is a role of its own. Terms without a type hide nothing.
        roles = [None if kind.nested else kind.role or kind.name for kind in distinct]
        groups = [-1 if role is None else roles.index(role) for role in roles]
        self._groups = np.array(groups, np.int16)[numbers]
        self._roles = np.array([TermRole.named(kind.role) for kind in distinct], np.int8)[numbers]
        self._tied = {
            column: np.array([kind.column == column for kind in distinct])[numbers]
            for column in {kind.column for kind in distinct if kind.column}
        }
        self.problem_type = next((kind.name for kind in distinct if kind.role == "problem"), None)
        may_fail = [kind.name is None and bool(self.problem_type) for kind in distinct]
        self._may_fail = np.array(may_fail, bool)[numbers]

    def verdicts(
        self, mentions: Mentions, flags: Ints, in_column: Callable[[str], Bools] | None = None
    ) -> Ints:
        """Return a `Verdict` for each mention.

        Args:
            flags: Each token's `Denial` flags.
            in_column: Tells for each token whether it stands in the named column.
        """
        number, start, stop = mentions
        verdicts = np.zeros(len(start), np.int8)
        rows = np.flatnonzero(flags.take(start) | flags.take(stop - 1))
        fails = is_failing_function(flags, start[rows]) & self._may_fail[number[rows]]
        denied = is_denied(flags, start[rows], stop[rows], self._roles[number[rows]])
        verdicts[rows[fails]], verdicts[rows[denied]] = Verdict.FAILING, Verdict.DENIED
        groups = self._groups.take(number)
        for column, is_tied in self._tied.items() if in_column else ():
            outside = is_tied.take(number) & ~in_column(column).take(start)  # type: ignore[misc]
            verdicts[outside], groups[outside] = Verdict.ELSEWHERE, -1
        verdicts[mentions.inside_longer(groups)] = Verdict.HIDDEN
        return verdicts


def stated(mentions: Mentions, tokens: Tokens) -> Bools:
    """Tell which mentions of terms without a type count."""
    untyped = mentions._replace(number=np.zeros(len(mentions.start), np.intp))
    return Counting([TermType()]).verdicts(untyped, denials(tokens)) == Verdict.STATED
