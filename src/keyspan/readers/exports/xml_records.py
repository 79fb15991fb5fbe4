"""The records of an XML file, one at a time, and the text inside them."""

import html
from collections.abc import Collection, Iterator
from typing import Any

from lxml import etree

from keyspan.errors import option
from keyspan.readers.source import MOST_AT_ONCE, File, too_long

Element = Any
_MOST_DEPTH = 100
_MOST_ELEMENTS = 1_000_000  # of one record
_ENTITY = "<!ENTITY"


def read_records(file: File, *names: str) -> Iterator[Element]:
    """The outermost elements with one of the names, without namespaces."""
    record, depth, elements, characters, found = None, 0, 0, 0, False
    for size, events in _events(file):
        characters += size
        for event, element in events:
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                depth, elements = depth + 1, elements + 1
                if depth > _MOST_DEPTH or elements > _MOST_ELEMENTS:
                    raise file.error(
                        f"tags nest past the limit of {_MOST_DEPTH}, or a record has more than "
                        f"{_MOST_ELEMENTS:,}. Flatten or split it.",
                        place_of(element),
                    )
                if record is None and element.tag in names:
                    record, found = element, True
                continue
            depth -= 1
            if element is record:
                yield record
                record = None
            if record is None:
                elements = characters = 0
                element.clear()
                while element.getparent() is not None and element.getprevious() is not None:
                    del element.getparent()[0]
        if characters > MOST_AT_ONCE:
            raise file.error(too_long("a record", MOST_AT_ONCE))
    if not found:
        raise file.error(
            f"there is no <{names[0]}> in it. Export it again, or check {option('input_format')}."
        )


def _events(file: File) -> Iterator[tuple[int, list[tuple[str, Element]]]]:
    """For each chunk of the file, its length and the tags that it opens and closes."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        resolve_entities=False,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    prolog: str | None = ""  # its last characters, until the root opens
    try:
        for chunk in file.chunks():
            if prolog is not None:
                if _ENTITY in prolog + chunk:
                    raise file.error("it declares XML entities, which are not read. Remove them.")
                chunk = chunk if prolog else chunk.lstrip()
                prolog = chunk[-len(_ENTITY) :]
            parser.feed(chunk)
            if events := list(parser.read_events()):
                prolog = None
            yield len(chunk), events
        parser.close()
        yield 0, list(parser.read_events())
    except etree.XMLSyntaxError as error:
        problem = f"broken XML ({error.msg}). Mend it, or download it again."
        if "Excessive depth" in error.msg:
            problem = "its elements nest past the limit of 2,048. Flatten them, or save it as text."
        raise file.error(problem, f"line {error.lineno or 1}") from error


def place_of(element: Element) -> str:
    return f"line {element.sourceline}"


def texts(element: Element, path: str) -> list[str]:
    """The text of each element on an XPath, on one line."""
    found = (" ".join(raw_text(match).split()) for match in element.xpath(path))
    return list(filter(None, found))


def first(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path)), "")


def raw_text(element: Element, blocks: Collection[str] = (), unread: Collection[str] = ()) -> str:
    """With "\\0" around each of the `blocks`, and without the elements that are `unread`."""
    pieces = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:  # declared in a DTD, which is never fetched
            pieces.append(html.unescape(child.text))
        elif child.tag not in unread:
            if child.tag in ("sub", "sup"):  # a tool that indents XML parts CO from its 2
                pieces[-1] = _without_indent(pieces[-1])
            edge = "\0" if child.tag in blocks else " " * (child.tag == "break")
            pieces += edge, raw_text(child, blocks, unread), edge
        pieces.append(child.tail or "")
    return "".join(pieces)


def _without_indent(text: str) -> str:
    stripped = text.rstrip()
    return stripped if "\n" in text[len(stripped) :] else text
