"""Stop words and a stemmer for each language."""

import threading
from enum import IntEnum
from functools import cache

import Stemmer

from keyspan.errors import OptionError
from keyspan.text import english

STEMMER_VERSION: str = Stemmer.version()

NAMES = {
    "ar": "arabic",
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hi": "hindi",
    "hu": "hungarian",
    "id": "indonesian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
}
_CODES = {name: code for code, name in NAMES.items()} | {"no": "nb"}

_ROMANCE_LINKS = frozenset(["à", "d'", "da", "de", "del", "des", "di", "do", "du", "en"])
# Mendings of the stop-words package: function words that it lacks, and terms that it holds.
_UNLISTED = {
    "ca": "d'",
    "de": "wurde wurden worden beim sowohl dabei jedoch bereits sollten mehr bzw z.b. d.h.",
    "fr": "d' afin ainsi également cet lorsque peuvent",
    "it": "d'",
}
_TECHNICAL = {
    "es": "estado estados fuerza lado modo momento parte tiempo total trabajo valor",
    "fr": "droite essai force haut mine parole pièce point valeur voie",
    "it": "doppio lavoro stati stato",
}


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


class Language:
    """The word lists and the stemmer of one language."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.is_english = code == "en"
        self.elides = code in ("ca", "fr", "it")
        self.stop_words = _english_stop_words() if self.is_english else _listed_stop_words(code)
        self.links = (
            english.LINKS
            if self.is_english
            else frozenset(word for word in self.stop_words if word in _ROMANCE_LINKS)
        )
        self._stemmer = Stemmer.Stemmer(NAMES[code], 0)
        self._lock = threading.Lock()  # a Snowball stemmer keeps state while it works

    def stem(self, word: str) -> str:
        """The stem of a lower-case word."""
        if self.is_english:
            word = english.IRREGULAR_PLURALS.get(word, word)
        with self._lock:
            return self._stemmer.stemWord(word)


def language_code(name: str) -> str:
    """The two-letter code for `de`, `German` or `de-AT`."""
    plain = name.strip().lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(plain, plain)
    if code not in NAMES:
        raise OptionError(f"Unknown language {name!r}. Choose one of: {', '.join(NAMES)}.")
    return code


@cache
def get_language(code: str) -> Language:
    return Language(language_code(code))


def _english_stop_words() -> dict[str, Kind]:
    lists = {
        Kind.STOP_WORD: english.OTHER_STOP_WORDS,
        Kind.DETERMINER: english.DETERMINERS,
        Kind.PREPOSITION: english.PREPOSITIONS,
        Kind.BEFORE_VERB: english.BEFORE_VERBS,
        Kind.AUXILIARY: english.AUXILIARIES,
        Kind.CONJUNCTION: english.CONJUNCTIONS,
        Kind.NEGATION: english.NEGATIONS,
    }
    return {word: kind for kind, words in lists.items() for word in words}


def _listed_stop_words(code: str) -> dict[str, Kind]:
    from stop_words import get_stop_words

    words = {*get_stop_words(NAMES[code]), *_UNLISTED.get(code, "").split()}
    words -= set(_TECHNICAL.get(code, "").split())
    return dict.fromkeys((word.casefold() for word in words), Kind.PREPOSITION)
