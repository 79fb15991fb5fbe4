"""Markdown as it reads once rendered, without its code blocks."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from keyspan.document import MOST_CHARACTERS
from keyspan.readers import html
from keyspan.readers.source import File, Reading

_MOST_DEPTH = 100
_FRONT_MATTER = re.compile(r"---\s*?\n(\w+:.{0,10000}?)\n---\s*?\n", re.DOTALL)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)


def read(file: File) -> Reading:
    text = file.text(MOST_CHARACTERS)
    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_DEPTH}).enable(
        ["table", "strikethrough"]
    )
    tokens = parser.parse(text[front.end() :] if front else text)
    if any(token.level >= _MOST_DEPTH - 1 for token in tokens):  # the parser drops what is deeper
        raise file.error(f"lists or quotes nest past the limit of {_MOST_DEPTH}. Flatten them.")
    prose = [token for token in tokens if token.type != "fence"]
    document = html.parse(parser.renderer.render(prose, parser.options, {}), file)
    if front and not document.title and (title := _TITLE.search(front[1])):
        document = replace(document, title=title[1].strip().strip("\"'"))
    yield document
