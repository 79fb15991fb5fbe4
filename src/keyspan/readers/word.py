"""Word documents: paragraphs, tables and text boxes, with tracked changes accepted."""

import posixpath
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lxml import etree

from keyspan.document import Document
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.source import File, Reading
from keyspan.readers.word_symbols import equation_text, from_symbol_font, symbol

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RUNS = (
    "(.//w:r | .//*[local-name()='oMath'][not(ancestor::*[local-name()='oMath'])])"
    "[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
)
_HEADINGS = "w:style[w:name/@w:val[.='Title' or .='heading 1' or .='Heading 1']]/@w:styleId"
_SYMBOL_FONT = "w:rPr/w:rFonts[@w:ascii='Symbol']"
_OFF = ("0", "false", "off")


def read(file: File) -> Reading:
    try:
        with zipfile.ZipFile(checked_archive(file)) as archive:
            [main] = _related(archive, "", "officeDocument")
            body, *styles = (
                _part(archive, name) for name in (main, *_related(archive, main, "styles"))
            )
        if etree.QName(body).localname != "document":
            raise ValueError("it holds no text document")
        text = _Text(etree.QName(body).namespace, styles)  # the "strict" format has its own
        paragraphs = text.paragraphs(body)
    except (KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise damaged(file, error) from error
    title = paragraphs.pop(0)[1] if paragraphs and text.is_heading(paragraphs[0][0]) else ""
    yield Document("\n\n".join(words for _, words in paragraphs), file.id, title)


class _Text:
    """What a document shows, given its styles."""

    def __init__(self, namespace: str, style_parts: list[Any]) -> None:
        self._names, self._w = {"w": namespace}, f"{{{namespace}}}"
        self._is_symbols = etree.XPath(_SYMBOL_FONT, namespaces=self._names)
        self._headings = {name for part in style_parts for name in self._find(part, _HEADINGS)}
        self._styles = {
            style.get(f"{self._w}styleId"): style for part in style_parts for style in part
        }

    def paragraphs(self, body: Any) -> list[tuple[Any, str]]:
        # Going by runs also finds those inside insertions, links and content controls.
        pieces: dict[Any, list[str]] = defaultdict(list)
        for run in self._find(body, _RUNS):
            paragraph = next(run.iterancestors("{*}p"), body)
            if run.tag != f"{self._w}r":
                pieces[paragraph].append(equation_text(run))
            elif not self._is_hidden(run, paragraph):
                pieces[paragraph] += (self._shown(piece, run) for piece in run.iterchildren("*"))
        return [(owner, text) for owner, own in pieces.items() if (text := "".join(own).strip())]

    def is_heading(self, paragraph: Any) -> bool:
        return self._setting(paragraph, "pPr", "pStyle") in self._headings

    def _shown(self, piece: Any, run: Any) -> str:
        tag = etree.QName(piece).localname
        if tag == "t":
            return from_symbol_font(piece.text or "", every=bool(self._is_symbols(run)))
        if tag == "sym":
            return symbol(piece.get(f"{self._w}font", ""), int(piece.get(f"{self._w}char", ""), 16))
        return _MARKS.get(tag, "")

    def _is_hidden(self, run: Any, paragraph: Any) -> bool:
        """The run's own setting decides, then its style's, then its paragraph's style's."""
        sources = chain(
            [run],
            self._inherited(self._setting(run, "rPr", "rStyle")),
            self._inherited(self._setting(paragraph, "pPr", "pStyle")),
        )
        settings = (self._setting(source, "rPr", "vanish") for source in sources)
        return next((setting not in _OFF for setting in settings if setting is not None), False)

    def _inherited(self, name: str | None) -> Iterator[Any]:
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = self._setting(self._styles[name], "basedOn")

    def _setting(self, element: Any, *path: str) -> str | None:
        found = element.find("/".join(self._w + step for step in path))
        return None if found is None else found.get(f"{self._w}val", "")

    def _find(self, element: Any, query: str) -> list[Any]:
        return element.xpath(query, namespaces=self._names)


def _related(archive: zipfile.ZipFile, source: str, kind: str) -> list[str]:
    """The names of the parts of one kind that a part, or else the whole package, refers to."""
    folder, name = posixpath.split(source)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = _part(archive, listing) if listing in archive.namelist() else ()
    targets = (
        link.get("Target", "") for link in links if link.get("Type", "").endswith(f"/{kind}")
    )
    return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]


def _part(archive: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
