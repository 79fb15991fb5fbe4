"""A batch's tokens as terms, in arrays that can be searched for many phrases at once."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from struct import Struct
from typing import NamedTuple, Self

import numpy as np

from keyspan.arrays import Bools, Hashes, Ints, Keys, distinct, is_among
from keyspan.text.candidates import pair_with_document
from keyspan.text.folding import BASE, MODULUS, fold
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang import get_language
from keyspan.text.same_term import closed_form
from keyspan.text.tokens import Tokens, after

_FILTER_BITS = 22
_MOST_KNOWN = 200_000
_PAIR = Struct("QQ")
_KNOWN_WORDS: dict[str, dict[int, bytes]] = defaultdict(dict)  # by language


class TermText(NamedTuple):
    """Each array has the shape (tokens,).

    A run's key is a polynomial in the letters of its closed form, so spacing changes nothing.
    """

    key: Keys
    scale: Keys
    form: Hashes
    case: Ints
    in_title: Bools
    is_edge: Bools  # a match may start or end here
    is_stop_word: Bools  # and no part of a compound
    is_acronym: Bools  # and not the word that it spells
    in_idiom: Bools  # tied to the token before, in a compound such as "state-of-the-art"
    inside_word: Bools  # a later character of a Chinese or Japanese word
    # Where the document uses an abbreviation that it defines, or its long form: the other one's
    # key, and this one's number of tokens, which is below 0 for the long form.
    defined_key: Keys
    defined_size: Ints

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        key, scale = _term_polynomials(tokens)
        text = cls.of_stems(tokens)._replace(key=key, scale=scale, is_acronym=_acronyms(tokens))
        for start, size, other_key in _defined_forms(tokens, text):
            text.defined_key[start], text.defined_size[start] = other_key, size
        return text

    @classmethod
    def of_stems(cls, tokens: Tokens) -> Self:
        """Return a text in which words of one stem match, for evidence that a model weighs."""
        is_function_word = tokens.is_word & (tokens.kind > Kind.NUMBER)
        is_function_word &= tokens.role != Role.PARTICLE
        compound = np.cumsum(~tokens.joined)
        ties = compound[is_function_word & tokens.joined & after(tokens.joined)]
        is_segmented = bool(get_language(tokens.language).SEGMENTER_MODULES)
        return cls(
            key=tokens.key,
            scale=tokens.scale,
            form=tokens.form,
            case=tokens.case,
            in_title=tokens.in_title,
            is_edge=(tokens.key != 0) | np.isin(tokens.kind, (Kind.OPENING, Kind.CLOSING)),
            is_stop_word=is_function_word & ~tokens.joined & ~after(tokens.joined),
            is_acronym=np.zeros(len(tokens), bool),
            in_idiom=tokens.joined & is_among(compound, ties),
            inside_word=tokens.joined & (tokens.initial > 0xFF) & is_segmented,
            defined_key=np.zeros(len(tokens), np.uint64),
            defined_size=np.zeros(len(tokens), np.int8),
        )

    def keys(self, start: Ints, stop: Ints) -> Keys:
        """Return the key of each run of tokens."""
        keys = np.zeros(len(start), np.uint64)
        for longer, token in words_of(start, stop):
            keys[longer] = keys[longer] * self.scale[token] + self.key[token]
        return keys

    def distinct_keys(self, start: Ints, stop: Ints) -> Keys:
        """Return the keys, but another one for an acronym than for the word that it spells."""
        keys = self.keys(start, stop)
        return np.where(self.is_acronym[start] & (stop - start == 1), ~keys, keys)

    def spellings(self, start: Ints, stop: Ints) -> Keys:
        """Return a hash of each run's lower-case tokens, punctuation too."""
        hashes = np.zeros(len(start), np.uint64)
        for longer, token in words_of(start, stop):
            hashes[longer] = hashes[longer] * np.uint64(BASE) + self.form[token] + self.key[token]
        return hashes

    def runs_with(
        self, keys: Keys, longest: int, starts: Ints | None = None
    ) -> tuple[Ints, Ints, Keys]:
        """Return the start, stop and key of the runs of tokens that have one of the keys.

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


def words_of(start: Ints, stop: Ints) -> Iterator[tuple[Ints, Ints]]:
    """For the first word, the second and so on, yield the runs that have it, and its token."""
    for place in range((stop - start).max(initial=0)):
        longer = np.flatnonzero(start + place < stop)
        yield longer, start[longer] + place


@lru_cache(maxsize=100_000)
def term_polynomial(phrase: str, language: str) -> tuple[int, int]:
    """Return the key and the scale that a phrase of plain words has in a `TermText`."""
    key, scale = 0, 1
    for letter in closed_form(phrase, language):
        key, scale = (key + ord(letter)) * BASE % MODULUS, scale * BASE % MODULUS
    return key, scale


def _term_polynomials(tokens: Tokens) -> tuple[Keys, Keys]:
    example, number = tokens.types
    known = _KNOWN_WORDS[tokens.language]
    if len(known) > _MOST_KNOWN:
        known = _KNOWN_WORDS[tokens.language] = {}
    # Looking a word up by its hashes spares cutting it out of its text.
    identity = tokens.key[example] * np.uint64(BASE) + tokens.form[example]
    identities = (identity * np.uint64(len(Case)) + tokens.case[example].astype(np.uint64)).tolist()
    new = np.array([row for row, word in enumerate(identities) if word not in known], int)
    for row, word in zip(new.tolist(), tokens.words(example[new]), strict=True):
        key, scale = term_polynomial(word, tokens.language) if tokens.key[example[row]] else (0, 1)
        known[identities[row]] = _PAIR.pack(key, scale)
    polynomials = np.frombuffer(b"".join(map(known.__getitem__, identities)), np.uint64)
    return polynomials[::2][number], polynomials[1::2][number]


def _acronyms(tokens: Tokens) -> Bools:
    language, upper = get_language(tokens.language), np.flatnonzero(tokens.among_lower_case)
    is_acronym = np.zeros(len(tokens), bool)
    if language.HAS_TAGGER:  # only English has a list of them
        example, number = distinct(tokens.form[upper])
        words = (fold(word.removesuffix("s")) for word in tokens.words(upper[example]))
        is_acronym[upper] = np.fromiter(map(language.is_known_acronym, words), bool)[number]
    return is_acronym


def _defined_forms(tokens: Tokens, text: TermText) -> Iterator[tuple[Ints, int, int]]:
    """Yield where each defined form stands in its document, its size, and the other one's key."""
    if not tokens.abbreviations:
        return
    words = pair_with_document(tokens.document, text.key)
    order = np.argsort(words, kind="stable")
    ordered = words[order]
    runs = np.array(tokens.abbreviations).reshape(-1, 2)  # short and long forms in turn
    keys = text.keys(*runs.T).tolist()
    seen = set()
    for index, (start, stop) in enumerate(runs.tolist()):
        if (form := (tokens.document[start], keys[index])) in seen:
            continue
        seen.add(form)
        first, last = (
            ordered.searchsorted(words[start]),
            ordered.searchsorted(words[start], "right"),
        )
        places = order[first:last]
        for offset in range(1, stop - start):
            places = places[text.key.take(places + offset, mode="clip") == text.key[start + offset]]
        is_short = index % 2 == 0
        if is_short and text.case[start] != Case.LOWER:  # "1000 mg" does not use "Mg"
            places = places[text.case[places] == text.case[start]]
        yield places, stop - start if is_short else start - stop, keys[index ^ 1]
