"""Chinese and Japanese, whose words a segmenter finds."""

import threading
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, ClassVar
from zlib import crc32

import regex

from keyspan.errors import require
from keyspan.text.language import SEGMENTED, Kind, Language
from keyspan.text.technical.words import TechnicalRuns
from keyspan.text.words import CJK, Case, Role, fold, pack_word, polynomial

_STRETCH = regex.compile(rf"[{CJK}]{{1,2000}}")
_WIDE_MARKS = {
    **dict.fromkeys("；､", Kind.COMMA),
    **dict.fromkeys("（【「『《", Kind.OPENING),
    **dict.fromkeys("）】」』》", Kind.CLOSING),
    **dict.fromkeys("！？．", Kind.FULL_STOP),
    "：": Kind.COLON,
}
_NOUN = (Kind.WORD, Role.NONE)
# By jieba's tag, or else by its first letter.
_CHINESE = {
    **dict.fromkeys(("vn", "an"), _NOUN),
    "v": (Kind.WORD, Role.VERB),
    **dict.fromkeys("abzdfstm", (Kind.WORD, Role.MODIFIER)),
    "p": (Kind.PREPOSITION, Role.NONE),
    "c": (Kind.CONJUNCTION, Role.NONE),
    "r": (Kind.DETERMINER, Role.NONE),
    **dict.fromkeys("uyeo", (Kind.STOP_WORD, Role.NONE)),
}
_CHINESE_WORDS = {
    "的": (Kind.PREPOSITION, Role.LINK),
    **dict.fromkeys(("是", "有", "为", "可以", "能够"), (Kind.AUXILIARY, Role.NONE)),
}
# By UniDic's part of speech; the others are stop words.
_JAPANESE = {
    **dict.fromkeys(("名詞", "接尾辞"), _NOUN),
    **dict.fromkeys(("接頭辞", "形状詞"), (Kind.WORD, Role.MODIFIER)),
    "助詞": (Kind.PREPOSITION, Role.NONE),
    "助動詞": (Kind.AUXILIARY, Role.NONE),
    "接続詞": (Kind.CONJUNCTION, Role.NONE),
}

Segments = Iterator[tuple[str, tuple[Kind, Role]]]


class SegmentedRuns(TechnicalRuns):
    """A key is made of a word's characters, so it does not depend on where words were cut."""

    MARKS: ClassVar[Mapping[str, Kind]] = {**TechnicalRuns.MARKS, **_WIDE_MARKS}

    def __init__(self, language: Language) -> None:
        for module in SEGMENTED[language.code]:
            require(module, "cjk")
        super().__init__(language)
        self._segments = _chinese if language.code == "zh" else _japanese

    def __missing__(self, run: str) -> bytes:
        if not _STRETCH.search(run):
            return super().__missing__(run)
        records, done = list[bytes](), 0
        for stretch in _STRETCH.finditer(run):
            records += self._records(run, done, stretch.start())
            done = stretch.start()
            for word, (kind, role) in self._segments(stretch[0]):
                records.append(self.place(done, word) + _described(word, kind, role))
                done += len(word)
        return b"".join([*records, *self._records(run, done)])


@lru_cache(maxsize=50_000)
def _described(word: str, kind: Kind, role: Role) -> bytes:
    plain = fold(word)
    hashes = crc32(plain.encode()), crc32(b"-" + plain[-1].encode())
    return pack_word(*polynomial(plain), *hashes, ord(plain[0]), kind, Case.LOWER, role, False)


def _chinese(text: str) -> Segments:
    import rjieba

    for word, tag in rjieba.tag(text):
        yield word, _CHINESE_WORDS.get(word) or _CHINESE.get(tag) or _CHINESE.get(tag[0], _NOUN)


def _japanese(text: str) -> Segments:
    tagger, lock = _mecab()
    with lock:  # each call overwrites the words of the last
        words = [(one.surface, one.feature.pos1) for one in tagger(text)]
    return ((word, _JAPANESE.get(tag, (Kind.STOP_WORD, Role.NONE))) for word, tag in words)


@cache
def _mecab() -> tuple[Any, threading.Lock]:
    import fugashi

    return fugashi.Tagger(), threading.Lock()
