"""From blocks to running text: sentences made whole, captions last, no bibliography."""

import re
from collections.abc import Iterable, Sequence

from keyspan.readers.pdf.layout import Block, same_size
from keyspan.readers.pdf.lines import Line

_NUMBER = r"(?:(?:\d+|[IVX]+)\.? ?)?"
_BIBLIOGRAPHY = re.compile(
    rf"(?i){_NUMBER}(?:r ?eferences?(?: and notes| cited)?|bibliography|(?:literature|works) cited"
    r"|literatur(?:verzeichnis)?|références|bibliographie):?"
)
_APPENDIX = re.compile(rf"{_NUMBER}(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Annex|Chapter \d)\b")
_CAPTION = re.compile(
    r"(?i:fig(?:ure|\.)?|table|scheme) ?(?:[A-Z]?\d+(?:\.\d+)?|[IVX]+)(?:[.:](?!\d)| [—–|A-Z-]|$)"
)
_SENTENCE_END = re.compile(r"[.!?:][\"”’)\]]?$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_MOST_BETWEEN = 60  # blocks of a figure or table that can interrupt one sentence


def split_bibliography(blocks: Sequence[Block]) -> tuple[list[Block], list[Block]]:
    """The text's blocks, and those from the last heading of references up to any appendix."""
    headings = [
        (index, row)
        for index, block in enumerate(blocks)
        for row, line in enumerate(block)
        if _BIBLIOGRAPHY.fullmatch(line.text) and not line.text[0].islower()
    ]
    if not headings:
        return list(blocks), []
    index, row = headings[-1]
    rest = [blocks[index][row:], *blocks[index + 1 :]]
    end = next((n for n, block in enumerate(rest) if _APPENDIX.match(block[0].text)), len(rest))
    floats = [block for block in rest[:end] if _CAPTION.match(block[0].text)]
    text = [*blocks[:index], blocks[index][:row], *floats, *rest[end:]]
    return [block for block in text if block], rest[:end]


def in_reading_order(blocks: Sequence[Block]) -> list[Block]:
    """Paragraphs, each joined across whatever interrupts it, and then the captions."""
    paragraphs: list[Block] = []
    captions: list[Block] = []
    for block in blocks:
        if _CAPTION.match(block[0].text):
            captions.append(block)
        elif (interrupted := _interrupted(paragraphs, block)) is not None:
            interrupted += block
        else:
            paragraphs.append(list(block))
    return paragraphs + captions


def _interrupted(paragraphs: Sequence[Block], block: Block) -> Block | None:
    """The paragraph that this block goes on with, past footnotes, labels and table rows."""
    first = block[0]
    for paragraph in reversed(paragraphs[-_MOST_BETWEEN:]):
        last = paragraph[-1]
        if same_size(last, first) and (_is_prose(paragraph) or last.text.endswith("-")):
            if _SENTENCE_END.search(last.text):
                return None
            moved_on = first.page > last.page or first.depth < last.depth
            full = len(paragraph) > 1 and not _is_short(last, paragraph[-2])
            continues = first.text[0].islower() or (moved_on and full)
            return paragraph if continues and (_is_prose(block) or "." in first.text) else None
    return None


def _is_prose(block: Block) -> bool:
    """Rows of a table and labels of a figure have few ordinary words."""
    return any(sum(word.islower() for word in line.text.split()) >= 4 for line in block[-2:])


def _is_short(line: Line, neighbour: Line) -> bool:
    return line.right - line.left < 0.7 * (neighbour.right - neighbour.left)


class Joiner:
    """Joins lines, and keeps or drops each hyphen at a line's end by the rest of the document."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self._words: set[str] = set()
        broken = False
        for line in lines:
            words = _WORD.findall(line.text.lower())
            ends_broken = line.text.endswith("-")
            self._words.update(words[broken : len(words) - ends_broken])
            broken = ends_broken

    def text(self, paragraphs: Iterable[Block]) -> tuple[str, tuple[tuple[int, int], ...]]:
        """The text, and each offset at which its page changes."""
        pieces: list[str] = []
        pages: list[tuple[int, int]] = []
        length = 0
        for paragraph in paragraphs:
            widest = max(paragraph, key=lambda line: line.right - line.left)
            for line, following in zip(paragraph, [*paragraph[1:], None], strict=True):
                if not pages or pages[-1][1] != line.page:
                    pages.append((length, line.page))
                pieces.append(self._ended(line, following, widest))
                length += len(pieces[-1])
        return "".join(pieces).rstrip(), tuple(pages)

    def _ended(self, line: Line, following: Line | None, widest: Line) -> str:
        if following is None:
            return line.text + "\n\n"
        if line.text.endswith("-") and line.text[-2:-1].isalnum():
            return line.text if self._keeps_hyphen(line.text, following.text) else line.text[:-1]
        beside = abs(following.depth - line.depth) < 0.6 * line.size
        ends_item = _is_short(line, widest) or widest.right - widest.left < 12 * line.size
        ends_item &= not beside
        return line.text + ("\n" if ends_item else " ")

    def _keeps_hyphen(self, line: str, following: str) -> bool:
        start, end = _WORD.findall(line[-200:])[-1], _WORD.match(following)
        if end is None:
            return True
        left, right = start.lower(), end[0].lower()
        if left + right in self._words:
            return False
        if f"{left}-{right}" in self._words or not (start[-1] + end[0][0]).isalpha():
            return True
        if start[-1].islower() and end[0][0].isupper():
            return True
        if right in ("based", "dependent", "driven", "specific") or left in ("self", "well"):
            return True
        return len(left) > 3 and len(right) > 3 and {left, right} <= self._words
