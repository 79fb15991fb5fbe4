"""The candidates of a model that learned from none of over five words, and misjudges them."""

import numpy as np

from keyspan.arrays import Bools
from keyspan.text.kinds import Kind, Role
from keyspan.text.phrase_rules import term_like
from keyspan.text.tokens import Tokens, after

_MOST_WORDS = 5
_MOST_WITH_OF = 4
_MOST_WITH_A_LINK = 3


def short_phrases(tokens: Tokens) -> Bools:
    """Return `term_like` without the long phrases. A linking word makes one long sooner."""
    allowed = term_like(tokens)[:_MOST_WORDS]
    is_free = ~tokens.joined & ~after(tokens.joined) & (tokens.role != Role.PARTICLE)
    is_link = (
        tokens.is_word & is_free & (tokens.kind > Kind.NUMBER) & (tokens.kind != Kind.NEGATION)
    )
    links = [tokens.role == Role.OF, tokens.role == Role.LINK]
    most_words = np.select(links, [_MOST_WITH_OF, _MOST_WITH_A_LINK], 0)
    room = np.where(is_link, most_words, _MOST_WORDS)
    for extra in range(_MOST_WORDS):
        allowed[extra] &= np.min([np.roll(room, -word) for word in range(extra + 1)], 0) > extra
    return allowed
