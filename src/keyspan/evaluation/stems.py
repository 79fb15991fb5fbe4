"""The scorer's view of text, which owes nothing to any method's tokeniser."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import regex

from keyspan.text.language import get_language

Stems = tuple[str, ...]

# Hyphens and slashes match nothing, and so count as spaces.
_TOKEN = regex.compile(r"<\w+>|\w+(?:(?:'|(?<=\d)\.(?=\d))\w+)*[+#]*|[^\w\s/\p{Pd}]")
_PUNCTUATION = regex.compile(r"\W")


@cache
def stemmer(language: str) -> Callable[[str], str]:
    if language != "en":
        return get_language(language).stem
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=200_000)(PorterStemmer().stem)


def split(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'"))


def stems(text: str, language: str) -> Stems:
    """The stem of each word and punctuation mark."""
    return tuple(map(stemmer(language), split(text)))


def words_only(tokens: Iterable[str]) -> Stems:
    return tuple(token for token in tokens if not _PUNCTUATION.fullmatch(token))
