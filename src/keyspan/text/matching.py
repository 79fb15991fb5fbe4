"""Finding given phrases in documents, whatever their case, endings, hyphens or spacing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np

from keyspan.arrays import Bools, Hashes, Ints, Keys, first_places, is_among
from keyspan.document import Document, Span, batches
from keyspan.text.analyser import Analyser
from keyspan.text.language import Kind
from keyspan.text.mentions import Mentions
from keyspan.text.tokens import Tokens, after
from keyspan.text.words import BASE, Case, Role, fold

_ONLY_WORDS = re.compile(r"[\w\s'’/+#‐‑–-]*")
_WORD = re.compile(r"\w+(?:'(?:t\b)?)?")
_ACRONYM = re.compile(r"(?=.*[AEIOU])[A-Z]{2,5}")  # one without a vowel is like no word
_TOKEN = re.compile(r"[^\W\u2e80-\U0003ffff]+|\w")  # in Chinese, each character may be one
_FILTER_BITS = 22


class Text(NamedTuple):
    """What matching needs of tokens. Each array has the shape (tokens,)."""

    key: Keys
    scale: Keys
    form: Hashes
    in_title: Bools
    is_edge: Bools  # a match may start or end here
    is_stop_word: Bools  # and no part of a compound
    is_upper: Bools
    in_idiom: Bools  # tied to the token before, in a compound such as "state-of-the-art"

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        is_edge = (tokens.key != 0) | np.isin(tokens.kind, (Kind.OPENING, Kind.CLOSING))
        is_free = ~tokens.joined & ~after(tokens.joined) & (tokens.role != Role.PARTICLE)
        is_stop_word = tokens.is_word & (tokens.kind > Kind.NUMBER) & is_free
        is_tie = tokens.is_word & (tokens.kind > Kind.NUMBER) & tokens.joined & after(tokens.joined)
        compound = np.cumsum(~tokens.joined)
        in_idiom = tokens.joined & is_among(
            compound, compound[is_tie & (tokens.role != Role.PARTICLE)]
        )
        flags = (tokens.in_title, is_edge, is_stop_word, tokens.case == Case.UPPER, in_idiom)
        return cls(tokens.key, tokens.scale, tokens.form, *flags)

    def runs_with(
        self, keys: Keys, longest: int, starts: Ints | None = None
    ) -> tuple[Ints, Ints, Keys]:
        """The start, stop and key of the runs of tokens that have one of the keys.

        They come in order of place, the longer first. Punctuation adds nothing to a key.
        """
        shift = np.uint64(64 - _FILTER_BITS)
        may_be_wanted = np.zeros(1 << _FILTER_BITS, bool)
        may_be_wanted[keys >> shift] = True
        start = np.flatnonzero(self.is_edge) if starts is None else starts[self.is_edge[starts]]
        key = np.zeros(len(start), np.uint64)
        found = [(start[:0], start[:0], key[:0])]
        for extra in range(longest):
            # A title and a text take turns, and the last token of all is a full stop.
            last = np.minimum(start + extra, len(self.key) - 1)
            inside = self.in_title[last] == self.in_title[start]
            start, last = start[inside], last[inside]
            key = key[inside] * self.scale[last] + self.key[last]
            rows = np.flatnonzero(may_be_wanted[key >> shift] & self.is_edge[last])
            found.append((start[rows], last[rows] + 1, key[rows]))
        start, stop, key = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((-stop, start))
        order = order[is_among(key[order], keys)]
        return start[order], stop[order], key[order]

    def spellings(self, start: Ints, stop: Ints) -> Keys:
        """A hash of each run's lower-case tokens, punctuation too."""
        hashes = np.zeros(len(start), np.uint64)
        for extra in range((stop - start).max(initial=0)):
            longer = np.flatnonzero(start + extra < stop)
            token = start[longer] + extra
            hashes[longer] = hashes[longer] * np.uint64(BASE) + self.form[token] + self.key[token]
        return hashes


class PhraseIndex:
    """Listed phrases, to look up by the analyser's definition of the same phrase.

    One stem can stand for two of them ("fit", "fitting"). Then the spelling decides, or else
    their order.
    """

    def __init__(
        self,
        phrases: Sequence[str],
        analyser: Analyser,
        respaced: bool = True,
        acronyms: bool = True,
    ) -> None:
        """With `acronyms`, short words in capitals match only so: no AIDS in "hearing aids"."""
        self._phrases, self._analyser = phrases, analyser
        self.is_acronym = np.array(
            [acronyms and bool(_ACRONYM.fullmatch(one)) for one in phrases], bool
        )
        spaced = [analyser.respaced_keys(phrase) if respaced else [] for phrase in phrases]
        others = np.array([key for own in spaced for key in own], np.uint64)
        numbers = np.arange(len(phrases))
        order = np.argsort(self.is_acronym, kind="stable")
        keys = np.append(analyser.keys(phrases)[order], others)
        owners = np.append(order, np.repeat(numbers, [len(own) for own in spaced]))
        self._keys, first = np.unique(keys, return_index=True)
        self._owner, self._is_respaced = owners[first], first >= len(phrases)
        self._longest = most_tokens(phrases)

    def __len__(self) -> int:
        """The phrases that have words, less those with the key of an earlier one."""
        return int(np.count_nonzero(self._keys[~self._is_respaced]))

    def holds(self, phrases: Sequence[str]) -> Bools:
        keys = self._analyser.keys(phrases)
        return is_among(keys, self._keys) & (keys != 0)

    def find(self, text: Text, starts: Ints | None = None) -> Mentions:
        """With their numbers in the list, in order of place. `starts` are the tokens to try."""
        start, stop, key = text.runs_with(self._keys[self._keys != 0], self._longest, starts)
        row = np.searchsorted(self._keys, key)
        marks, stop_words = np.zeros((2, len(start)), int)
        for extra in range((stop - start).max(initial=0)):
            longer = np.flatnonzero(start + extra < stop)
            marks[longer] += text.key[start[longer] + extra] == 0
            stop_words[longer] += text.is_stop_word[start[longer] + extra]
        # "a typical" is not "atypical", and "in" is not "ins", though it has that stem.
        allowed = self._stop_words[self._owner[row]] * ~self._is_respaced[row]
        barred = (marks > 0) | (stop_words > allowed)
        as_spelled = first_places(text.spellings(start, stop), self.spellings * ~self.is_acronym)
        number = np.where((as_spelled >= 0) | barred, as_spelled, self._owner[row])
        number[np.append(self.is_acronym, False)[number]] = -1
        if self.is_acronym.any():
            rows = np.flatnonzero(text.is_upper[start] & (stop - start == 1))
            forms, owners = self._acronyms
            named = first_places(text.form[start[rows]] | 1, forms)
            number[rows[named >= 0]] = owners[named[named >= 0]]
        is_whole = ~text.in_idiom[start] & ~text.in_idiom[stop]
        return Mentions(number, start, stop).where((number >= 0) & is_whole)

    @cached_property
    def _acronyms(self) -> tuple[Hashes, Ints]:
        """Their forms and plurals. The lowest bit only tells that a stop word is a name."""
        numbers = np.flatnonzero(self.is_acronym)
        words = (
            fold(self._phrases[one]) + ending for ending in ("", "s") for one in numbers.tolist()
        )
        return np.array([crc32(one.encode()) | 1 for one in words], np.uint32), np.tile(numbers, 2)

    @cached_property
    def _stop_words(self) -> Ints:
        listed = self._analyser.runs.language.stop_words.keys() | {"w"}  # as in "w/ new"
        words = (_WORD.findall(fold(phrase)) for phrase in self._phrases)
        return np.array([sum(map(listed.__contains__, own)) for own in words], int)

    @cached_property
    def spellings(self) -> Keys:
        """Each phrase's hash, as `Text.spellings` gives it."""
        hashes = [np.zeros(0, np.uint64)]
        for batch in batches(map(Document, self._phrases)):
            tokens = self._analyser.tokens(batch)
            bounds = np.searchsorted(tokens.field, np.arange(2 * len(batch) + 1))
            # Each text, less the full stops around it.
            hashes.append(Text.of(tokens).spellings(bounds[1::2] + 1, bounds[2::2] - 1))
        return np.concatenate(hashes)


def most_tokens(phrases: Iterable[str]) -> int:
    """A hyphenated phrase can stand in a text as several words, with marks between them."""
    return max((1 + 2 * len(_TOKEN.findall(phrase)) for phrase in phrases), default=0)


def locate(tokens: Tokens, phrases: Sequence[Sequence[str]]) -> list[dict[str, list[Span]]]:
    """For each document, those of its own phrases that stand in it, by first occurrence."""
    wanted: dict[tuple[int, int], list[str]] = defaultdict(list)
    for index, own in enumerate(phrases):
        distinct = list(dict.fromkeys(own))
        for phrase, key in zip(distinct, tokens.analyser.keys(distinct).tolist(), strict=True):
            wanted[index, key].append(phrase)
    keys = np.array([key for _, key in wanted if key], np.uint64)
    runs = Text.of(tokens).runs_with(keys, most_tokens(one for own in phrases for one in own))
    found: list[dict[str, list[Span]]] = [{} for _ in tokens.documents]
    for start, stop, key in zip(*(column.tolist() for column in runs), strict=True):
        index = int(tokens.document[start])
        for phrase in wanted.get((index, key), ()):
            spelling = tokens.spelling(start, stop)
            plain = tokens.key[start:stop].all() or _ONLY_WORDS.fullmatch(spelling)
            if (plain and _ONLY_WORDS.fullmatch(phrase)) or _tight(spelling) == _tight(phrase):
                found[index].setdefault(phrase, []).append(tokens.span(start, stop))
    return found


def _tight(text: str) -> str:
    return "".join(fold(text).split())
