"""The classes that the analyser gives to each token."""

from enum import IntEnum


class Kind(IntEnum):
    """What a token is. Words come first, then stop words, then what ends a phrase."""

    WORD = 0
    NUMBER = 1
    DETERMINER = 2
    PREPOSITION = 3
    BEFORE_VERB = 4
    AUXILIARY = 5
    CONJUNCTION = 6
    NEGATION = 7
    STOP_WORD = 8
    DROPPED = 9
    COMMA = 10
    OPENING = 11
    CLOSING = 12
    COLON = 13
    PUNCTUATION = 14
    FULL_STOP = 15
    LINE_BREAK = 16


class Case(IntEnum):
    LOWER = 0
    CAPITAL = 1
    MIXED = 2
    UPPER = 3


class Role(IntEnum):
    """What a word can do beyond its kind."""

    NONE = 0
    LINK = 1
    OF = 2
    PARTICLE = 3
    PHRASAL_VERB = 4
    ACRONYM = 5
    LETTER = 6
    OPENS_TERM = 7
    CLOSES_TERM = 8
    LATIN = 9
    PARTICIPLE = 10
    # These three are for other languages than English, which have no tagger.
    VERB = 11
    MODIFIER = 12
    MAY_BE_CONTENT = 13
