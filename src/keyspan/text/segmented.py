"""The tokens of Chinese and Japanese, whose words a segmenter finds."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import ClassVar
from zlib import crc32

import regex

from keyspan.errors import require
from keyspan.text.folding import fold, polynomial
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang.base import Language
from keyspan.text.token_pattern import CJK
from keyspan.text.words import Runs, pack_word

_STRETCH = regex.compile(rf"[{CJK}]{{1,2000}}")
_WIDE_MARKS = {
    **dict.fromkeys("；､", Kind.COMMA),
    **dict.fromkeys("（【「『《", Kind.OPENING),
    **dict.fromkeys("）】」』》", Kind.CLOSING),
    **dict.fromkeys("！？．", Kind.FULL_STOP),
    "：": Kind.COLON,
}


class SegmentedRuns(Runs):
    """A key is made of a word's characters, so it does not depend on where words were cut."""

    MARKS: ClassVar[Mapping[str, Kind]] = {**Runs.MARKS, **_WIDE_MARKS}

    def __init__(self, language: Language, splits_compounds: bool) -> None:
        for module in language.SEGMENTER_MODULES:
            require(module, "cjk")
        super().__init__(language, splits_compounds)

    def __missing__(self, run: str) -> bytes:
        if not _STRETCH.search(run):
            return super().__missing__(run)
        records, done = list[bytes](), 0
        for stretch in _STRETCH.finditer(run):
            records += self._records(run, done, stretch.start())
            done = stretch.start()
            for word, (kind, role) in self.language.segments(stretch[0]):
                records += self._segment_records(done, word, kind, role)
                done += len(word)
        return b"".join([*records, *self._records(run, done)])

    def _segment_records(self, start: int, word: str, kind: Kind, role: Role) -> Iterator[bytes]:
        pieces = regex.findall(r"\X", word) if self.splits_compounds else [word]
        for index, piece in enumerate(pieces):
            yield self.place(start, piece, index > 0) + _described(piece, kind, role)
            start += len(piece)


@lru_cache(maxsize=50_000)
def _described(word: str, kind: Kind, role: Role) -> bytes:
    plain = fold(word)
    hashes = crc32(plain.encode()), crc32(b"-" + plain[-1].encode())
    return pack_word(*polynomial(plain), *hashes, ord(plain[0]), kind, Case.LOWER, role, False)
