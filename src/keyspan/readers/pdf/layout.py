"""From lines to blocks: running heads and page numbers go, and the title is found."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from keyspan.readers.pdf.lines import Line, Page

Block = list[Line]

_MARGIN = 0.2  # share of the page's height in which a head or foot can stand
_EDGE = 0.075  # share in which nothing else does
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,5}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*")
_LISTS_KEYWORDS = re.compile(r"(?i)(?:key ?words|index terms)\s*[:—–]")


def body_size(lines: Iterable[Line]) -> float:
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    return characters.most_common(1)[0][0]


def same_size(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) < 0.07 * line.size


def without_margins(pages: Sequence[Page], size: float) -> list[Line]:
    margins = [(page, line) for page in pages for line in _outermost(page, size)]
    repeats = Counter(
        wording for wording, _ in {(_wording(line), line.page) for _, line in margins}
    )

    def is_furniture(page: Page, line: Line) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text):
            return True
        if line.size > 1.15 * size and page.number == 1:
            return False  # a title, though later pages may repeat it
        # Two or three pages show a head only once, so its place has to tell.
        at_edge = not _EDGE < line.depth / page.height < 1 - _EDGE
        words = line.text.split()
        numbered = (words[0].isdigit() or words[-1].isdigit()) and line.depth < page.height / 2
        alone = page.number > 1 and line.size < 1.05 * size and (at_edge or numbered)
        return repeats[_wording(line)] > 1 or (alone and len(pages) <= 4)

    furniture = {line for page, line in margins if is_furniture(page, line)}
    # The first page often sets the same head in another place.
    heads = {_wording(line) for line in furniture if len(line.text.split()) > 2}
    return [
        line
        for page in pages
        for line in page.lines
        if line not in furniture
        and not (line.size <= size and _in_margin(page, line) and _wording(line) in heads)
    ]


def blocks(lines: Sequence[Line]) -> list[Block]:
    """Runs of lines of one size, one below the other with no extra space between."""
    steps = Counter(round((b.depth - a.depth) / a.size, 1) for a, b in pairwise(lines))
    spacing = next((step for step, _ in steps.most_common() if 0.9 <= step <= 2.5), 1.2)
    found: list[Block] = []
    for line in lines:
        last = found[-1][-1] if found else None
        if (
            last
            and last.page == line.page
            and same_size(last, line)
            and -0.6 < (line.depth - last.depth) / line.size < max(spacing + 0.3, 1.5)
            and not _LISTS_KEYWORDS.match(line.text)
        ):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def find_title(found: Sequence[Block], size: float, recorded: str) -> Block | None:
    """The block that the metadata names, or else the most prominent near the start."""
    opening = [block for block in found[:40] if block[0].page == 1]
    letters = _letters(recorded)
    for block in opening:
        if letters and _letters(" ".join(line.text for line in block)) == letters:
            return block

    def prominence(block: Block) -> float:
        # A journal's name can be set larger than the title, but is shorter.
        return block[0].size * min(sum(len(line.text.split()) for line in block), 8) ** 0.3

    large = [
        block
        for block in opening
        if block[0].size > 1.15 * size and len(block) <= 5 and block[0].depth < 400
        if not re.match(r"\d+\.? |arXiv:", block[0].text) and len(block[0].text) > 3
    ]
    largest = max((block[0].size for block in large), default=0)
    return max(
        (block for block in large if block[0].size > 0.85 * largest), key=prominence, default=None
    )


def _outermost(page: Page, size: float) -> list[Line]:
    """The few lines at the top and at the bottom that a gap sets off from the rest."""
    found = []
    downward = sorted(page.lines, key=lambda line: line.depth)
    for lines in (downward, downward[::-1]):
        gaps = (abs(b.depth - a.depth) > 1.7 * size for a, b in pairwise(lines[:5]))
        count = next((count for count, is_gap in enumerate(gaps, 1) if is_gap), 0)
        found += [line for line in lines[:count] if _in_margin(page, line)]
    return found


def _in_margin(page: Page, line: Line) -> bool:
    return not _MARGIN < line.depth / page.height < 1 - _MARGIN


def _wording(line: Line) -> str:
    return _letters(line.text) or line.text


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).casefold()
