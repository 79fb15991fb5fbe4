"""Japanese, whose words MeCab finds with UniDic."""

import threading
from functools import cache
from typing import Any

from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.base import Segments
from keyspan.text.lang.segmented import NOUN, Segmented

# By UniDic's part of speech; the others are stop words.
_BY_TAG = {
    **dict.fromkeys(("名詞", "接尾辞"), NOUN),
    **dict.fromkeys(("接頭辞", "形状詞"), (Kind.WORD, Role.MODIFIER)),
    "助詞": (Kind.PREPOSITION, Role.NONE),
    "助動詞": (Kind.AUXILIARY, Role.NONE),
    "接続詞": (Kind.CONJUNCTION, Role.NONE),
}


class Japanese(Segmented):
    SEGMENTER_MODULES = ("fugashi", "unidic_lite")

    def segments(self, text: str) -> Segments:
        tagger, lock = _mecab()
        with lock:  # each call overwrites the words of the last
            words = [(word.surface, word.feature.pos1) for word in tagger(text)]
        return ((word, _BY_TAG.get(tag, (Kind.STOP_WORD, Role.NONE))) for word, tag in words)


@cache
def _mecab() -> tuple[Any, threading.Lock]:
    import fugashi

    return fugashi.Tagger(), threading.Lock()


LANGUAGE = Japanese
