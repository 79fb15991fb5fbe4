"""The scorer's view of text, which owes nothing to any method's tokeniser."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import regex
import Stemmer

from keyspan.text.lang import get_language
from keyspan.text.token_pattern import CJK

Stems = tuple[str, ...]

# Each Chinese or Japanese character counts as a word, as no segmenter is above doubt.
_CHARACTER = regex.compile(rf"[{CJK}]")
# Hyphens and slashes match nothing, and so count as spaces.
_TOKEN = regex.compile(r"<\w+>|\w+(?:(?:'|(?<=\d)\.(?=\d))\w+)*[+#]*|[^\w\s/\p{Pd}]")
_PUNCTUATION = regex.compile(r"\W")


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """Return a language's stemmer. Published English figures use Porter's original one."""
    if language != "en":
        return get_language(language).stem
    return lru_cache(maxsize=200_000)(_porter)


def _porter(word: str) -> str:
    # Porter's own program leaves the shortest words alone. A stemmer cannot be shared by threads.
    return Stemmer.Stemmer("porter", 0).stemWord(word) if len(word) > 2 else word


def split(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return _TOKEN.findall(plain if plain.isascii() else _CHARACTER.sub(r" \g<0> ", plain))


def stems(text: str, language: str) -> Stems:
    """The stem of each word and punctuation mark."""
    return tuple(map(stemmer(language), split(text)))


def words_only(tokens: Iterable[str]) -> Stems:
    return tuple(token for token in tokens if not _PUNCTUATION.fullmatch(token))
