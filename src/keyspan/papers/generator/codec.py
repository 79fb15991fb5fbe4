"""Between documents and a network's token ids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

from keyspan.document import Document
from keyspan.papers.generator.objectives import MASK, SEPARATOR, Example, Passage

_MOST_CHARACTERS_A_TOKEN = 30  # spares tokenising text that would be cut off anyway
_UNREADABLE = re.compile(rf"[\s\ud800-\udfff{MASK}]+")

Ids = list[int]


@dataclass(frozen=True)
class Shape:
    """What a saved model must know of how it was fed."""

    end: int  # the token that ends a target
    positions: int  # the longest sequence that the network takes
    source_tokens: int
    lowercase: bool


class Codec:
    def __init__(self, serialised: str, shape: Shape) -> None:
        from tokenizers import Tokenizer

        self.shape = shape
        self._tokenizer: Any = Tokenizer.from_str(serialised)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        added = self._tokenizer.get_added_tokens_decoder().items()
        self.special: dict[int, str] = {key: token.content for key, token in added if token.special}
        framed = self._tokenizer.encode("a")
        marks = framed.special_tokens_mask
        self.opening: Ids = framed.ids[: marks.index(0)]
        self.closing: Ids = framed.ids[len(marks) - marks[::-1].index(0) :] or [shape.end]
        self._frame = len(self.opening) + len(self.closing)
        self.room = shape.source_tokens - self._frame

    def plain(self, text: str) -> str:
        """On one line, and with nothing that the tokenizer would take for a special token."""
        text = _UNREADABLE.sub(" ", text.lower() if self.shape.lowercase else text).strip()
        return self._special_text.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def passage(self, document: Document, most: int) -> tuple[Passage, bool]:
        """As much of a document as `most` tokens hold, and whether that is all of it."""
        title, text = self.plain(document.title), self.plain(document.text)
        passage = Passage(title, text)
        whole = passage.whole
        head = whole[: most * _MOST_CHARACTERS_A_TOKEN]
        offsets = self._tokenizer.encode(head, add_special_tokens=False).offsets
        end = offsets[most - 1][1] if len(offsets) > most else len(head)
        if end >= len(whole):
            return passage, True
        end = max(whole.rfind(" ", 0, end + 1), 0) or end
        return Passage(title[:end], text[: max(0, end - len(passage.lead))]), False

    def pair(self, example: Example) -> tuple[Ids, Ids]:
        source = self._ids(example.source.replace(MASK, self.mask))[: self.room]
        target = self._ids(example.target)[: self.shape.positions - self._frame]
        return self.framed(source), self.framed(target)

    def windows(self, passage: Passage) -> list[Ids]:
        """Sources of equal length that overlap a little, so that no phrase is only seen cut."""
        ids = self._ids(passage.whole)
        if len(ids) <= self.room:
            return [self.framed(ids)] if ids else []
        count = ceil((len(ids) - self._overlap) / (self.room - self._overlap))
        stride = ceil((len(ids) - self._overlap) / count)
        return [
            self.framed(ids[index * stride : (index + 1) * stride + self._overlap])
            for index in range(count)
        ]

    def reach(self, windows: int) -> int:
        """The tokens that so many windows cover."""
        return windows * (self.room - self._overlap) + self._overlap

    def framed(self, ids: Ids) -> Ids:
        return [*self.opening, *ids, *self.closing]

    def text(self, ids: Sequence[int]) -> str:
        return self._tokenizer.decode(ids)

    def separates(self, token: int) -> bool:
        return SEPARATOR in self.text([token])

    def names(self, ids: Sequence[int]) -> list[str]:
        return list(map(self._tokenizer.id_to_token, ids))

    def ids(self, names: Sequence[str]) -> Ids:
        # A network can have more rows of embeddings than its tokenizer has tokens.
        known = map(self._tokenizer.token_to_id, names)
        return [self.shape.end if token is None else token for token in known]

    @cached_property
    def mask(self) -> str:
        """BART has a mask and T5 has sentinels; any other makes do with its unknown token."""
        for hint in ("mask", "extra_id_0>", "unk"):
            for token in self.special.values():
                if hint in token.lower():
                    return token
        return "_"

    @property
    def _overlap(self) -> int:
        return self.room // 16

    @cached_property
    def _special_text(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, self.special.values())) or "(?!)")

    def _ids(self, text: str) -> Ids:
        return self._tokenizer.encode(text, add_special_tokens=False).ids
