"""What the languages without spaces between their words have in common."""

import numpy as np

from keyspan.arrays import Bools
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.base import Language, WordClasses
from keyspan.text.tokens import Tokens, after

NOUN = (Kind.WORD, Role.NONE)


class Segmented(Language):
    def word_classes(self, tokens: Tokens, content: Bools) -> WordClasses:
        """A verb often names a thing, so it is only half one."""
        verb = 0.4 * (tokens.role == Role.VERB)
        return WordClasses(verb, after(content), np.zeros(len(verb)))
