"""The text of a web page, without its scripts and navigation."""

import re
from collections.abc import Mapping

from lxml import etree

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers.source import File, Reading

MOST_DEPTH = 1000
_UNSEEN = {"script", "style", "template", "noscript", "svg", "nav", "footer", "button", "select"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "label", "mark", "nobr", "o:p", "q", "s", "samp", "small", "span", "strong", "sub"),
    *("sup", "time", "tt", "u", "var", "wbr"),
}


def read(file: File) -> Reading:
    yield parse(file.text(), file)


def parse(markup: str, file: File) -> Document:
    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True)
    try:
        parser.feed(f"{markup} ")
        parser.close()
    except InputError as error:
        raise file.error(error.message) from None
    blocks = [(tag, text) for tag, text in page.blocks if tag != "title"]
    title = next((text for tag, text in page.blocks if tag == "title"), "")
    # A tab's title is often the heading with the site's name added.
    if blocks and blocks[0][0] == "h1" and (not title or blocks[0][1] in title):
        title = blocks.pop(0)[1]
    return Document("\n\n".join(text for _, text in blocks), file.id, title)


class _Page:
    """Collects each block's tag and text as the parser meets them."""

    def __init__(self) -> None:
        self.blocks: list[tuple[str, str]] = []
        self._open: list[tuple[str, bool]] = [("", True)]  # block tags, and whether they show
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MOST_DEPTH:
            raise InputError(f"tags nest past the limit of {MOST_DEPTH} deep. Close the open ones.")
        block, shown = self._open[-1]
        if tag == "br":
            self._pieces.append("\0")
        elif tag not in _INLINE:
            self.close()
            block = tag
        self._open.append((block, shown and tag not in _UNSEEN and "hidden" not in attributes))

    def end(self, tag: str) -> None:
        if tag not in _INLINE and tag != "br":
            self.close()
        self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1][1]:
            self._pieces.append(text)

    def close(self) -> None:
        block, text = self._open[-1][0], "".join(self._pieces)
        if block != "pre":
            text = re.sub(r" ?\x00 ?", "\n", " ".join(text.split()))
        if text.strip():
            self.blocks.append((block, text.strip()))
        self._pieces.clear()
