"""What the neighbours of an English word say about it."""

import numpy as np

from keyspan.arrays import Bools
from keyspan.text.folding import form_of
from keyspan.text.kinds import Case, Kind
from keyspan.text.lang.en import words
from keyspan.text.tokens import Tokens, after, before

_TITLE_CASE = 0.75  # of a sentence's words have a capital


def read_idioms(tokens: Tokens) -> None:
    for first, second in words.IDIOMS:
        found = np.flatnonzero(tokens.form == form_of(first))
        found = found[tokens.form[found + 1] == form_of(second)]
        for token in (found, found + 1):
            tokens.kind[token[tokens.kind[token] == Kind.WORD]] = Kind.STOP_WORD


def adverbs_as_nouns(tokens: Tokens) -> Bools:
    """Find those in "a quantum well" and "a solar still"."""
    content = tokens.kind == Kind.WORD
    still = (
        (tokens.form == form_of("still")) & ~after(content) & (after(tokens.kind) != Kind.NEGATION)
    )
    return (
        (still | (tokens.form == form_of("well")))
        & content
        & before(content)
        & ~after(tokens.joined)
    )


def names(tokens: Tokens) -> Bools:
    """Find the stop words whose capital no sentence explains: "vitamin A", "a He plasma"."""
    kind, left = tokens.kind, before(tokens.kind)
    capital = tokens.case == Case.CAPITAL
    is_stop_word = tokens.is_word & (kind > Kind.NUMBER)
    sentence = np.cumsum(kind >= Kind.FULL_STOP)
    content = kind == Kind.WORD
    capitals = np.bincount(sentence, content & (tokens.case != Case.LOWER))
    in_title_case = (capitals > _TITLE_CASE * np.bincount(sentence, content))[sentence]
    # "Methods A total of": a heading that has lost its colon.
    after_heading = before(capital) & (np.roll(kind, 2) >= Kind.COLON) & (left == Kind.WORD)
    explained = in_title_case | after_heading
    opens_phrase = (tokens.form == form_of("a")) & (after(kind) <= Kind.NUMBER)
    letter = (tokens.length == 1) & (left == Kind.WORD) & ~(explained & opens_phrase)
    named = (tokens.length > 1) & (kind != Kind.DETERMINER) & before(is_stop_word) & ~in_title_case
    return is_stop_word & capital & (letter | named)
