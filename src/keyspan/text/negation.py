"""What a text denies: "no leaks or cracks", "not leaking", "leak checked good", "Wear: No".

Denying a problem or an action removes it. Denying an item or a function reports a problem, as in
"no oil" and "will not start", so that mention stands.
"""

from collections.abc import Callable
from enum import IntEnum, IntFlag

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.text.lang import get_language
from keyspan.text.tokens import Tokens


class Denial(IntFlag):
    FROM_BEFORE = 1
    FROM_AFTER = 2
    MODIFIER = 4  # of a finding that is denied, as "oil" is in "no oil leaks"
    OF_AN_ITEM = 8  # as far as its head tells, without a term's type
    OF_A_FUNCTION = 16


class TermRole(IntEnum):
    UNKNOWN = 0
    ITEM = 1
    PROBLEM = 2
    ACTION = 3

    @classmethod
    def named(cls, role: str | None) -> "TermRole":
        return cls[role.upper()] if role else cls.UNKNOWN


# Tells which of some tokens name items.
ItemTest = Callable[[Tokens, Ints], Bools]


def denials(tokens: Tokens, are_items: ItemTest | None = None) -> Ints:
    """Return each token's `Denial` flags."""
    flags = np.zeros(len(tokens), np.uint8)
    scopes = list(get_language(tokens.language).denied_phrases(tokens))
    unsure = [scope for scope in scopes if scope.of == "anything"]
    if are_items and unsure:
        heads = np.array([scope.stop - 1 for scope in unsure])
        for scope in np.flatnonzero(are_items(tokens, heads)):
            flags[unsure[scope].start : unsure[scope].stop] |= Denial.OF_AN_ITEM.value
    for start, stop, denied, is_from_after in scopes:
        flags[start:stop] |= (Denial.FROM_AFTER if is_from_after else Denial.FROM_BEFORE).value
        if denied == "finding":
            flags[start : stop - 1] |= Denial.MODIFIER.value
        if denied == "item":
            flags[start:stop] |= Denial.OF_AN_ITEM.value
        if denied == "function":
            flags[start:stop] |= Denial.OF_A_FUNCTION.value
    return flags


def is_denied(flags: Ints, start: Ints, stop: Ints, roles: Ints) -> Bools:
    """Tell which mentions do not count. One that holds its own negation ("no power") counts."""
    first, last = flags.take(start), flags.take(stop - 1)
    in_scope = _has(first, Denial.FROM_BEFORE) | _has(last, Denial.FROM_AFTER)
    # "oil" in "no oil leaks" is denied with its leak, though it is an item.
    type_decides = (roles != TermRole.UNKNOWN) & ~_has(last, Denial.MODIFIER)
    is_item = np.where(type_decides, roles == TermRole.ITEM, _has(first | last, Denial.OF_AN_ITEM))
    # "Unable to weld" welds nothing.
    is_function = _has(first | last, Denial.OF_A_FUNCTION) & (roles != TermRole.ACTION)
    return in_scope & ~is_item & ~is_function


def is_failing_function(flags: Ints, start: Ints) -> Bools:
    """Tell which mentions are the "start" of "will not start"."""
    return _has(flags.take(start), Denial.OF_A_FUNCTION)


def _has(flags: Ints, flag: Denial) -> Bools:
    return flags & flag.value > 0
