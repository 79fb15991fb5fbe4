"""Word documents: paragraphs, tables and text boxes, with tracked changes accepted."""

from collections import defaultdict
from typing import Any

import docx
from docx.opc.exceptions import OpcError
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from keyspan.document import Document
from keyspan.readers.office import checked_archive, damaged
from keyspan.readers.source import Fields, File, Reading

_RUNS = (
    './/w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()="Fallback"])]'
)


def read(file: File, fields: Fields) -> Reading:
    try:
        word = docx.Document(checked_archive(file))
    except (OpcError, KeyError, ValueError, XMLSyntaxError) as error:
        raise damaged(file, error) from error
    # Going by runs also finds those inside insertions, links and content controls.
    pieces: dict[Any, list[str]] = defaultdict(list)
    for run in word.element.xpath(_RUNS):
        pieces[next(run.iterancestors(qn("w:p")), None)].append(run.text)
    paragraphs = [(one, text) for one, runs in pieces.items() if (text := "".join(runs).strip())]
    headings = {one.style_id for one in word.styles if one.name in ("Title", "Heading 1")}
    titled = bool(paragraphs) and getattr(paragraphs[0][0], "style", None) in headings
    title = paragraphs.pop(0)[1] if titled else ""
    yield Document("\n\n".join(text for _, text in paragraphs), file.id, title)
