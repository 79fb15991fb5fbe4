"""Word documents: paragraphs, tables and text boxes, with tracked changes accepted."""

import posixpath
import zipfile
from collections import defaultdict
from typing import Any

from lxml import etree

from keyspan.document import Document
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.source import File, Reading

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PIECES = (
    './/w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()="Fallback"])]/*'
)
_HEADINGS = "w:style[w:name/@w:val[.='Title' or .='heading 1' or .='Heading 1']]/@w:styleId"


def read(file: File) -> Reading:
    try:
        with zipfile.ZipFile(checked_archive(file)) as archive:
            [main] = _related(archive, "", "officeDocument")
            body, *styles = (
                _part(archive, one) for one in (main, *_related(archive, main, "styles"))
            )
    except (KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise damaged(file, error) from error
    if etree.QName(body).localname != "document":
        raise damaged(file, ValueError("it holds no text document"))
    names = {"w": etree.QName(body).namespace}  # Word's "strict" format has its own
    # Going by runs also finds those inside insertions, links and content controls.
    pieces: dict[Any, list[str]] = defaultdict(list)
    for piece in body.xpath(_PIECES, namespaces=names):
        tag, paragraph = etree.QName(piece).localname, next(piece.iterancestors("{*}p"), body)
        pieces[paragraph].append((piece.text or "") if tag == "t" else _MARKS.get(tag, ""))
    paragraphs = [(one, text) for one, own in pieces.items() if (text := "".join(own).strip())]
    headings = {name for part in styles for name in part.xpath(_HEADINGS, namespaces=names)}
    style = paragraphs[0][0].xpath("w:pPr/w:pStyle/@w:val", namespaces=names) if paragraphs else []
    title = paragraphs.pop(0)[1] if headings.intersection(style) else ""
    yield Document("\n\n".join(text for _, text in paragraphs), file.id, title)


def _related(archive: zipfile.ZipFile, source: str, kind: str) -> list[str]:
    """The names of the parts of one kind that a part, or else the whole package, refers to."""
    folder, name = posixpath.split(source)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    links = _part(archive, listing) if listing in archive.namelist() else ()
    targets = (one.get("Target", "") for one in links if one.get("Type", "").endswith(f"/{kind}"))
    return [posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets]


def _part(archive: zipfile.ZipFile, name: str) -> Any:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))
