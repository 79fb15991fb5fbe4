"""Cut a run of characters between spaces into tokens, and describe each one.

The work is done once for each distinct run and kept as packed records, so that a batch of
documents becomes arrays through one dictionary look-up a run.
"""

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse, repeat
from typing import ClassVar
from zlib import crc32

import numpy as np
import regex

from keyspan.text.folding import BASE, digest_of, fold, hash_of, polynomial
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang.base import Language
from keyspan.text.token_pattern import GAPS, HYPHENS, TOKEN, UNSPACED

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
# "TEETH&OIL" is two words, and "R&D" one. Only plain words stand on both sides.
_AND = regex.compile(r"(?<=\p{L}{3})(&)(?=\p{L}{3})")
# "IRE1/XBP1s" is two names, and "IRE1-dependent" a name and a word.
_NAMES = re.compile(r"[A-Za-z][A-Za-z\d-]+[A-Za-z\d](?:/[A-Za-z][A-Za-z\d-]+[A-Za-z\d])+")
_NAME_AND_WORD = re.compile(r"([A-Z]{2}[A-Za-z]*-?\d+[A-Za-z]?)-([a-z]{4,})")
_MARKS = {
    **dict.fromkeys(",;、，", Kind.COMMA),
    **dict.fromkeys("([{", Kind.OPENING),
    **dict.fromkeys(")]}", Kind.CLOSING),
    **dict.fromkeys(".!?。।؟", Kind.FULL_STOP),
    ":": Kind.COLON,
}
_PUNCTUATION = Kind.PUNCTUATION
_SHORT_NAMES = re.compile(r"[^\W\d]\w+(?:/[^\W\d]\w+)+")  # "TCP/IP", but not "L/H"


class Runs(dict[str, bytes]):
    """The packed records of each run of characters, worked out when first asked for."""

    MARKS: ClassVar[Mapping[str, Kind]] = _MARKS

    def __init__(self, language: Language, splits_compounds: bool) -> None:
        self.language, self.splits_compounds = language, splits_compounds
        self._kinds, self._roles = language.kinds, language.roles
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
        records["key"] = np.frombuffer(b"".join(map(digest_of, stems)), "<u8")
        records["form"] = list(map(crc32, spelled))
        records["suffix"] = [crc32(b"-" + word[-3:]) for word in spelled]
        records["initial"] = [word[0] for word in spelled]
        records["kind"] = list(bytes(map(self._kinds.get, plain, repeat(0))))
        records["kind"][list(map(str.isdigit, words))] = Kind.NUMBER
        records["has_digit"] = np.logical_not(list(map(str.isalpha, words)))
        records["case"] = list(bytes(map(_case, words)))
        records["role"] = list(bytes(map(self._role, plain, stems)))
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
            elif usual[2] and usual[2].lower() not in self.language.PREFIXES:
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
        return regex.compile(TOKEN, regex.VERBOSE)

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
        """Yield the records of the words in one match of the pattern."""
        if meaning := self.language.SHORTHAND.get(fold(text)):
            yield self.place(start, text) + self.describe(meaning)
            return
        for piece in _around_marks(text):
            if piece in ("&", "/"):
                yield self.place(start, piece) + self.mark(piece)
            elif named := _NAME_AND_WORD.fullmatch(piece):
                yield from self._compound_records(start, named[1])
                yield self.place(start + named.start(2), named[2], True) + self.describe(named[2])
            else:
                yield from self._compound_records(start, piece)
            start += len(piece)

    def _compound_records(self, start: int, text: str) -> Iterator[bytes]:
        """Split "real-time" and "input/output" into words; keep "IL-6" and "L/H" whole."""
        pieces = _JOINT.split(text)
        is_one_word = len(pieces) > 1 and (
            any(_is_bound(word, self.language) for word in pieces[::2])
            or fold(pieces[0]) in self.language.PREFIXES
        )
        if is_one_word and self.splits_compounds and _SHORT_NAMES.fullmatch(text):
            for name in re.finditer(r"[^/]+", text):
                place = self.place(start + name.start(), name[0], name.start() > 0)
                yield place + self.describe(name[0])
            return
        for index, piece in enumerate([text] if is_one_word else pieces):
            if index % 2 == 0:
                joined = index > 0 and pieces[index - 1] != "/"
                yield _pack_place(start, len(piece), joined) + self.describe(piece)
            elif piece == "/":
                yield self.place(start, piece) + self.mark(piece)
            start += len(piece)

    def _stemmed_pieces(self, plain: str) -> list[str]:
        """Read "α-synuclein" as "alpha synuclein", and "Cr(VI)" as "Cr VI"."""
        if plain.isascii() and plain.isalnum():
            return [plain]
        names = self.language.SYMBOL_NAMES
        return [names.get(piece, piece) for piece in GAPS.split(plain) if piece]

    def _role(self, plain: str, stem: str) -> int:
        if role := self._roles.get(plain):
            return role
        return Role.LETTER if len(plain) == 1 else self.language.unlisted_role(plain, stem)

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
                if self.language.ELIDES and (article := _ELISION.match(text)):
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
        elif self.language.ELIDES and plain.endswith("'"):
            kind = self._kinds.get(plain, Kind.PREPOSITION)
        else:
            kind = self._kinds.get(plain, Kind.WORD)
        plural_acronym = len(word) > 2 and word[-1] == "s" and word[-3:-1].isupper()
        singular = plain[:-1].removesuffix("'") if plural_acronym else plain
        stems = list(map(self.language.stem, self._stemmed_pieces(singular)))
        return pack_word(
            *polynomial(stems),
            crc32(plain.encode()),
            crc32(b"-" + plain[-3:].encode()),
            ord(plain[0]),
            kind,
            _case(word[:-1] if plural_acronym else word),
            self._role(plain, stems[-1]),
            not plain.isalpha() and any(map(str.isdigit, plain)),
        )


def _around_marks(word: str) -> list[str]:
    """Split a token at each slash or ampersand that parts two whole words, and keep the marks."""
    if "/" in word and _NAMES.fullmatch(word):
        return re.split("(/)", word)
    return _AND.split(word) if "&" in word else [word]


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
    return not plain.isalpha() and any(
        character.isdigit() or character in "()," for character in plain
    )


def _case(word: str) -> Case:
    if word == word.lower():
        return Case.LOWER
    if word[1:] == word[1:].lower():
        return Case.CAPITAL
    return Case.UPPER if word.isupper() else Case.MIXED
