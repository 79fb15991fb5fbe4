"""The keys that a gold phrase would have if its text spaced it otherwise: "data set"."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from keyspan.text.folding import BASE, MODULUS, fold, hash_of
from keyspan.text.lang import get_language
from keyspan.text.lang.base import Language

_CACHED = 30_000
_LONGEST_WORD = 40
_MOST_WORDS = 12
_GAPS = regex.compile(r"[\s\p{Pd}]+")
_PLURAL_ACRONYM = regex.compile(r"(?<=\p{Lu}{2})s\b")


def respaced_keys(phrase: str, code: str) -> list[int]:
    language = get_language(code)
    words = _GAPS.sub(" ", fold(_PLURAL_ACRONYM.sub("", phrase))).split()
    if len(words) > _MOST_WORDS:
        return []
    stems = [_stem_hash(word, language) for word in words]
    keys = []
    for index, word in enumerate(words):
        left, right = _polynomial(stems[:index]) * BASE**2, _polynomial(stems[index + 1 :])
        shift = BASE ** (len(words) - index - 1) % MODULUS
        keys += [((left + two) * shift + right) % MODULUS for two in _splits(word, language)]
    for start, stop in _joins(words, language):
        closed = _stem_hash("".join(words[start:stop]), language)
        keys.append(_polynomial([*stems[:start], closed, *stems[stop:]]))
    return keys


@lru_cache(maxsize=_CACHED)
def _splits(word: str, language: Language) -> list[int]:
    """The keys of a word as two."""
    cuts = range(1, len(word) if len(word) <= _LONGEST_WORD else 0)
    return [
        _polynomial(hash_of(language.stem(piece)) for piece in (word[:cut], word[cut:]))
        for cut in cuts
        if _may_end_a_word(word[cut:], language)
    ]


def _joins(words: list[str], language: Language) -> Iterator[tuple[int, int]]:
    """The runs of words that could be written as one: any two, or all."""
    runs = {(start, start + 2) for start in range(len(words) - 1)}
    for start, stop in sorted(runs | {(0, len(words))} if runs else ()):
        *leading, last = words[start:stop]
        # "cobalt ion" closed up has the stem of "cobalt".
        keeps_last = len(language.stem("".join(leading) + last)) > len("".join(leading))
        if keeps_last and _may_end_a_word(last, language):
            yield start, stop


def _may_end_a_word(piece: str, language: Language) -> bool:
    """ "change out" is "changeout" and "CO 2" is "CO2", but "cab in" is no "cabin"."""
    if piece.isdigit() or piece in language.PARTICLES:
        return True
    return len(piece) > 1 and piece not in language.stop_words


@lru_cache(maxsize=_CACHED)
def _stem_hash(word: str, language: Language) -> int:
    return hash_of(language.stem(word))


def _polynomial(hashes: Iterable[int]) -> int:
    key = 0
    for word_hashes in hashes:
        key = (key * BASE + word_hashes) % MODULUS
    return key
