"""Searching by the starts of words, whatever their case and accents."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import regex

from keyspan.arrays import Bools, stable_order
from keyspan.text.folding import fold

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W_\p{Han}\p{Hiragana}\p{Katakana}]+")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_SHORT = 2  # letters, up to which a word must be whole: "AI" is not the start of "air"


def words_of(text: str) -> list[str]:
    plain = fold(text)
    return _WORD.findall(
        plain if plain.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", plain))
    )


@lru_cache(maxsize=100_000)
def searchable(*texts: str) -> str:
    return f" {' '.join(words_of(' '.join(texts)))} "


def needles(search: str) -> list[str]:
    """A `searchable` text must hold each of them."""
    return [f" {word} " if len(word) <= _SHORT else f" {word}" for word in words_of(search)]


class WordIndex:
    """For many texts, which `searchable` would take too long to go through."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = [set(words_of(text)) for text in texts]
        self._words = sorted(f" {word} " for word in set().union(*words))
        numbers = {word.strip(): index for index, word in enumerate(self._words)}
        word = np.array([numbers[word] for own in words for word in own], np.int64)
        self._count = len(words)
        self._texts = np.repeat(np.arange(len(words)), list(map(len, words)))[stable_order(word)]
        self._bounds = np.append(0, np.cumsum(np.bincount(word)))

    def having(self, needle: str) -> Bools:
        first, last = (bisect_left(self._words, bound) for bound in (needle, needle + "\U0010ffff"))
        found = np.zeros(self._count, bool)
        found[self._texts[self._bounds[first] : self._bounds[last]]] = True
        return found
