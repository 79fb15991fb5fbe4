"""Stop words and a stemmer for each language."""

import threading
from enum import IntEnum
from functools import cache

import Stemmer

from keyspan.errors import OptionError
from keyspan.text import english

STEMMER_VERSION: str = Stemmer.version()
_STEMMED = Stemmer.algorithms()


def _named(text: str) -> dict[str, str]:
    return dict(zip(text.split()[::2], text.split()[1::2], strict=True))


NAMES = _named("""
    ar arabic  bg bulgarian  ca catalan  cs czech  da danish  de german  el greek  en english
    es spanish  fa persian  fi finnish  fr french  he hebrew  hi hindi  hu hungarian
    id indonesian  it italian  ja japanese  nb norwegian  nl dutch  pl polish  pt portuguese
    ro romanian  ru russian  sk slovak  sv swedish  tr turkish  uk ukrainian  zh chinese
""")
# The others are told apart and named, but get only a general treatment.
ALL_NAMES = NAMES | _named("""
    af afrikaans  am amharic  az azerbaijani  be belarusian  bn bengali  cy welsh  et estonian
    eu basque  ga irish  gu gujarati  hr croatian  hy armenian  is icelandic  ka georgian
    kk kazakh  km khmer  kn kannada  ko korean  lo lao  lt lithuanian  lv latvian  mk macedonian
    ml malayalam  mn mongolian  mr marathi  mt maltese  my burmese  ne nepali  pa punjabi
    si sinhala  sl slovenian  sq albanian  sr serbian  sw swahili  ta tamil  te telugu  th thai
    tl tagalog  ur urdu  vi vietnamese
""")
ROMANCE = ("ca", "es", "fr", "it", "pt", "ro")
SEGMENTED = {"zh": ("rjieba",), "ja": ("fugashi", "unidic_lite")}  # with the libraries for that
_CODES = {name: code for code, name in ALL_NAMES.items()} | {"no": "nb"}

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
        name = ALL_NAMES[code]
        self._stemmer = Stemmer.Stemmer(name, 0) if name in _STEMMED else None
        self._lock = threading.Lock()  # a Snowball stemmer keeps state while it works

    def stem(self, word: str) -> str:
        """The stem of a lower-case word."""
        if self.is_english:
            word = english.IRREGULAR_PLURALS.get(word, word)
        with self._lock:
            return self._stemmer.stemWord(word) if self._stemmer else word

    def stems(self, words: list[str]) -> list[str]:
        """As `stem` for each, in half the time."""
        if self.is_english:
            words = list(map(english.IRREGULAR_PLURALS.get, words, words))
        with self._lock:
            return self._stemmer.stemWords(words) if self._stemmer else words


def language_code(name: str) -> str:
    """The two-letter code for `de`, `German` or `de-AT`."""
    plain = name.strip().lower().replace("_", "-").partition("-")[0]
    code = _CODES.get(plain, plain)
    if code not in ALL_NAMES:
        raise OptionError(f"Unknown language {name!r}. Choose one of: {', '.join(NAMES)}.")
    return code


def name_of(code: str) -> str:
    return ALL_NAMES[code].title()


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
    from stop_words import safe_get_stop_words

    words = {*safe_get_stop_words(ALL_NAMES[code]), *_UNLISTED.get(code, "").split()}
    words -= set(_TECHNICAL.get(code, "").split())
    return dict.fromkeys((word.casefold() for word in words), Kind.PREPOSITION)
