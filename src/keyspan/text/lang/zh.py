"""Chinese, whose words jieba finds."""

from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.base import Segments
from keyspan.text.lang.segmented import NOUN, Segmented

# By jieba's tag, or else by its first letter.
_BY_TAG = {
    **dict.fromkeys(("vn", "an"), NOUN),
    "v": (Kind.WORD, Role.VERB),
    **dict.fromkeys("abzdfstm", (Kind.WORD, Role.MODIFIER)),
    "p": (Kind.PREPOSITION, Role.NONE),
    "c": (Kind.CONJUNCTION, Role.NONE),
    "r": (Kind.DETERMINER, Role.NONE),
    **dict.fromkeys("uyeo", (Kind.STOP_WORD, Role.NONE)),
}
_BY_WORD = {
    "的": (Kind.PREPOSITION, Role.LINK),
    **dict.fromkeys(("是", "有", "为", "可以", "能够"), (Kind.AUXILIARY, Role.NONE)),
}


class Chinese(Segmented):
    SEGMENTER_MODULES = ("rjieba",)

    def segments(self, text: str) -> Segments:
        import rjieba

        for word, tag in rjieba.tag(text):
            yield word, _BY_WORD.get(word) or _BY_TAG.get(tag) or _BY_TAG.get(tag[0], NOUN)


LANGUAGE = Chinese
