"""Cut a run of characters between spaces into tokens, and describe each one.

The work is done once for each distinct run and kept as packed records, so that a batch of
documents becomes arrays through one dictionary look-up a run.
"""

import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from itertools import filterfalse, repeat
from typing import ClassVar
from zlib import crc32

import numpy as np
import regex

from keyspan.text import english
from keyspan.text.language import Kind, Language, get_language

# A phrase's key is a polynomial in its words' hashes, so "IL-6" and "IL 6" get the same key.
BASE = 0x9E3779B97F4A7C15
MODULUS = 1 << 64
_BLAKE = blake2b(digest_size=8)
_LONGEST_WORD = 100
_CACHED_RUNS = 200_000
_CACHED_WORDS = 30_000

RECORD = np.dtype(
    [
        ("offset", "<u4"),
        ("length", "<u4"),
        ("joined", "?"),  # a hyphen ties it to the token before
        ("key", "<u8"),  # hash of the stems
        ("scale", "<u8"),  # BASE to the power of the number of stems
        ("form", "<u4"),  # hash of the lower-case spelling
        ("suffix", "<u4"),  # hash of its last letters
        ("initial", "<u4"),
        ("kind", "u1"),
        ("case", "u1"),
        ("role", "u1"),
        ("has_digit", "?"),
    ]
)
_pack_place = struct.Struct("<II?").pack
_PLACE_BYTES = len(_pack_place(0, 0, False))
pack_word = struct.Struct("<QQIIIBBB?").pack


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


HYPHENS = "-‐‑–"
PIECE = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*+"
ADDRESS = r"""
    (?i:(?:https?|ftp|file)://|www\.|doi:|mailto:)\S++
  | 10\.\d{4,9}/\S++
  | [\w.+%'-]{1,64}+@[\w-]++(?:\.[\w-]++)*+
  | (?:[\w-]{1,63}+\.){1,5}(?:com|org|net|edu|gov|io|info|uk|de|COM|ORG|EDU|GOV)\b(?:/\S*+)?
  | (?:\d-)?\d{3}[-.]\d{3}[-.]\w++ | 1-8\d\d-[\w-]++
"""  # on the web, or of a telephone
LINE_BREAK = r"\r\n|[\n\r\f\v\x85\u2028\u2029]"
_TOKEN = rf"""
    (?P<dropped>{ADDRESS} | </?\w{{1,20}}>)
  | (?P<word>
        \p{{L}}(?:\.\p{{L}}){{1,7}}+(?!\w)\.?
      | (?:\.(?=NET\b))?{PIECE}
        (?:
            (?: [{HYPHENS}/'’&_]
              | (?<=\d)[.,](?=\d)
              | \.(?=(?:js|NET)\b)
              | (?<=\b[NOS]),(?=[NOS]['’]?-)
              | -?\([\p{{L}}\p{{N}},-]{{1,60}}+\)-?
            ){PIECE}
        )*+
        (?:(?:\+\+?|\#)(?![\p{{L}}\p{{N}}]))?
    )
  | (?P<line_break>{LINE_BREAK})
  | [^ \p{{Zs}}\p{{Cf}}]
"""
# A word or number among marks is too common to leave to that pattern, which is slow.
_USUAL_RUN = re.compile(
    r'[("“]?(([A-Za-z]{3,}+)-([A-Za-z]{3,}+)|[^\W_]++|[^\W\d_]++(?:-[^\W\d_]++)++|\d++\.\d++)'
    r'[)"”%]*+[.,;:?]?'
)
# A short number, or a word that is no plural acronym.
_PLAIN = re.compile(r"\d{1,4}|(?!\d+$)[A-Za-z\d]{1,100}+(?<![A-Z\d]{2}s)")
_APART = bytes.maketrans(b'-.,;:/()[]{}"=|+*', b" " * 17)
_JOINT = re.compile(rf"([{HYPHENS}/])")
_ELISION = regex.compile(r"(?i)(?:[cdjlmnst]|\w{0,5}qu|\w{0,3}ll|un)['’](?=\w)")
_SHORT_NUMBER = re.compile(r"\d{1,4}(?:\.\d{1,2})?")
CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\u3099\u309a"
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_MARKS = {
    **dict.fromkeys(",;、，", Kind.COMMA),
    **dict.fromkeys("([{", Kind.OPENING),
    **dict.fromkeys(")]}", Kind.CLOSING),
    **dict.fromkeys(".!?。।؟", Kind.FULL_STOP),
    ":": Kind.COLON,
}
_PUNCTUATION = Kind.PUNCTUATION
_PLAINER = str.maketrans({"’": "'", "\u00ad": None})


class Runs(dict[str, bytes]):
    """The packed records of each run of characters, worked out when first asked for."""

    TOKEN = _TOKEN
    MARKS: ClassVar[Mapping[str, Kind]] = _MARKS

    def __init__(self, language: Language) -> None:
        self.language = language
        self._kinds, self._roles = self.listed_kinds(), self.listed_roles()
        self.mark = lru_cache(maxsize=1024)(self._mark)
        self._described = lru_cache(maxsize=_CACHED_WORDS)(self._description)

    def of(self, runs: Sequence[str]) -> list[bytes]:
        """The records of each. New plain words are described together."""
        pieces = set(" ".join(runs).encode("ascii", "replace").translate(_APART).decode().split())
        if words := list(filter(_PLAIN.fullmatch, filterfalse(self.__contains__, pieces))):
            if len(self) >= _CACHED_RUNS:
                self.clear()
            self.update(zip(words, self._plain_records(words), strict=True))
        return list(map(self.__getitem__, runs))

    def _plain_records(self, words: list[str]) -> list[bytes]:
        plain = list(map(str.lower, words))
        stems, spelled = self.language.stems(plain), list(map(str.encode, plain))
        records = np.zeros(len(words), RECORD)
        records["length"], records["scale"] = list(map(len, words)), BASE
        records["key"] = np.frombuffer(b"".join(map(_digest, stems)), "<u8")
        records["form"] = list(map(crc32, spelled))
        records["suffix"] = [crc32(b"-" + one[-3:]) for one in spelled]
        records["initial"] = [one[0] for one in spelled]
        records["kind"] = list(bytes(map(self._kinds.get, plain, repeat(0))))
        records["kind"][list(map(str.isdigit, words))] = Kind.NUMBER
        records["has_digit"] = np.logical_not(list(map(str.isalpha, words)))
        records["case"] = list(bytes(map(_case, words)))
        records["role"] = list(bytes(map(self.role, plain, stems)))
        return records.view((np.void, RECORD.itemsize)).tolist()

    def __missing__(self, run: str) -> bytes:
        if run.isalnum():
            records = _pack_place(0, len(run), False) + self._description(run)
        elif usual := _USUAL_RUN.fullmatch(run):
            start, end = usual.span(1)
            if end < len(run):
                records = self[run[:-1]] + _pack_place(len(run) - 1, 1, False) + self.mark(run[-1])
            elif usual[1].isalnum():
                records = self[run[:start]] + self.place(start, usual[1]) + self.describe(usual[1])
            elif usual[2] and usual[2].lower() not in english.PREFIXES:
                first, second = self[usual[2]][_PLACE_BYTES:], self[usual[3]][_PLACE_BYTES:]
                records = self[run[:start]] + _pack_place(start, len(usual[2]), False) + first
                records += _pack_place(usual.start(3), len(usual[3]), True) + second
            else:
                records = self[run[:start]] + b"".join(self.word_records(start, run[start:]))
        else:
            records = b"".join(self._records(run))
        if len(run) <= _LONGEST_WORD:
            if len(self) >= _CACHED_RUNS:
                self.clear()
            self[run] = records
        return records

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        return regex.compile(self.TOKEN, regex.VERBOSE)

    @staticmethod
    def place(start: int, text: str, joined: bool = False) -> bytes:
        return _pack_place(start, len(text), joined)

    def _mark(self, text: str) -> bytes:
        return _mark(self.MARKS.get(text, _PUNCTUATION), text)

    def describe(self, word: str) -> bytes:
        if word.isalnum():
            return self[word][_PLACE_BYTES:]
        return self._described(word) if len(word) <= _LONGEST_WORD else self._description(word)

    def word_records(self, start: int, text: str) -> Iterator[bytes]:
        """Split "real-time" and "input/output" into words; keep "IL-6" and "L/H" whole."""
        pieces = _JOINT.split(text)
        if len(pieces) > 1 and (
            any(_is_bound(word, self.language) for word in pieces[::2])
            or (self.language.is_english and fold(pieces[0]) in english.PREFIXES)
        ):
            pieces = [text]
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                joined = index > 0 and pieces[index - 1] != "/"
                yield _pack_place(start, len(piece), joined) + self.describe(piece)
            elif piece == "/":
                yield self.place(start, piece) + self.mark(piece)
            start += len(piece)

    def pieces(self, plain: str) -> list[str]:
        """What is stemmed of a folded word."""
        return _JOINT.split(plain)[::2]

    def role(self, plain: str, stem: str) -> int:
        if role := self._roles.get(plain):
            return role
        if len(plain) == 1:
            return Role.LETTER
        return (
            Role.PHRASAL_VERB if self.language.is_english and stem in english.PHRASAL_VERBS else 0
        )

    def listed_kinds(self) -> dict[str, Kind]:
        return self.language.stop_words

    def listed_roles(self) -> dict[str, Role]:
        if not self.language.is_english:
            return dict.fromkeys(self.language.links, Role.OF)
        return {
            **dict.fromkeys(english.ACRONYMS, Role.ACRONYM),
            **dict.fromkeys(english.PARTICLES, Role.PARTICLE),
            **dict.fromkeys(english.LINKS, Role.LINK),
            "of": Role.OF,
        }

    def _records(self, run: str, begin: int = 0, end: int | None = None) -> Iterator[bytes]:
        for match in self._pattern.finditer(run, begin, end, concurrent=False):
            start, text, group = match.start(), match[0], match.lastgroup
            if group is None:
                yield _pack_place(start, len(text), False) + self.mark(text)
            elif group != "word":
                kind = Kind.DROPPED if group == "dropped" else Kind.LINE_BREAK
                yield self.place(start, text) + _mark(kind)
            elif text.isalnum():
                yield _pack_place(start, len(text), False) + self.describe(text)
            else:
                if self.language.elides and (article := _ELISION.match(text)):
                    yield self.place(start, article[0]) + self.describe(article[0])
                    start, text = start + article.end(), text[article.end() :]
                yield from self.word_records(start, text)

    def _description(self, word: str) -> bytes:
        if len(word) > _LONGEST_WORD:
            return _mark(Kind.DROPPED)
        plain = fold(word)
        if not word.isascii() and UNSPACED.search(word):
            return _mark(Kind.DROPPED, key=hash_of(plain))
        if not any(map(str.isalpha, plain)):
            if not _SHORT_NUMBER.fullmatch(plain):
                return _mark(Kind.DROPPED, key=hash_of(plain))  # a vocabulary may still name it
            kind = Kind.NUMBER
        elif self.language.elides and plain.endswith("'"):
            kind = self._kinds.get(plain, Kind.PREPOSITION)
        else:
            kind = self._kinds.get(plain, Kind.WORD)
        plural_acronym = len(word) > 2 and word[-1] == "s" and word[-3:-1].isupper()
        singular = plain[:-1].removesuffix("'") if plural_acronym else plain
        stems = list(map(self.language.stem, self.pieces(singular)))
        return pack_word(
            *polynomial(stems),
            crc32(plain.encode()),
            crc32(b"-" + plain[-3:].encode()),
            ord(plain[0]),
            kind,
            _case(word[:-1] if plural_acronym else word),
            self.role(plain, stems[-1]),
            not plain.isalpha() and any(map(str.isdigit, plain)),
        )


@cache
def runs_of(language: str) -> Runs:
    return Runs(get_language(language))


def fold(text: str) -> str:
    """The spelling that is left when case and Unicode form are set aside."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", text).translate(_PLAINER).casefold()


@lru_cache(maxsize=1024)
def _mark(kind: Kind, text: str = "", key: int = 0) -> bytes:
    """The description of a token that is no word."""
    form = crc32(text.encode(errors="replace"))
    return pack_word(key, BASE if key else 1, form, form, 0, kind, Case.LOWER, Role.NONE, False)


def _is_bound(piece: str, language: Language) -> bool:
    """Whether a piece of a compound cannot stand as a word of its own."""
    plain = fold(piece)
    if len(plain) < 3:
        return len(plain) < 2 or plain not in language.stop_words
    return not plain.isalpha() and any(one.isdigit() or one in "()," for one in plain)


def polynomial(stems: Iterable[str]) -> tuple[int, int]:
    """A word's key and scale."""
    key, scale = 0, 1
    for stem in stems:
        key, scale = (key * BASE + hash_of(stem)) % MODULUS, scale * BASE % MODULUS
    return key, scale


def hash_of(stem: str) -> int:
    return int.from_bytes(_digest(stem), "little")


def _digest(stem: str) -> bytes:
    digest = _BLAKE.copy()  # quicker than a new one
    digest.update(stem.encode())
    return digest.digest()


def _case(word: str) -> Case:
    if word == word.lower():
        return Case.LOWER
    if word[1:] == word[1:].lower():
        return Case.CAPITAL
    return Case.UPPER if word.isupper() else Case.MIXED
