"""PDF articles as running text (Dima and Massey, section 3.1)."""

import re

from keyspan.document import Document
from keyspan.errors import warn
from keyspan.readers.pdf import layout, lines, prose
from keyspan.readers.source import File, Reading

_DOI = r"(10\.\d{4,9}/[^\s\"]+)"
_LABELLED_DOI = re.compile(rf"(?i)doi(?:\.org/|\W{{0,3}}){_DOI}")


def read(file: File) -> Reading:
    pages, metadata = lines.read_pages(file)
    scans = [str(page.number) for page in pages if page.is_scan]
    if not any(page.lines for page in pages) or len(scans) == len(pages):
        raise file.error("it has no text, and may be a scan. Run OCR on it first.")
    if scans:
        warn(f"{file.name}: little or no text on page {', '.join(scans)}. Run OCR if it is a scan.")

    all_lines = [line for page in pages for line in page.lines]
    size = layout.body_size(all_lines)
    blocks = layout.blocks(layout.without_margins(pages, size))
    title = layout.find_title(blocks, size, metadata.get("Title", ""))
    blocks, bibliography = prose.split_bibliography(
        [block for block in blocks if block is not title]
    )
    joiner = prose.Joiner(all_lines)
    text, page_starts = joiner.text(prose.in_reading_order(blocks))

    cited = {line for block in bibliography for line in block}
    front = [line.text for line in all_lines if line.page <= 2 and line not in cited]
    doi = _find_doi("\n".join(front), " ".join(metadata.values()))
    title_text = " ".join(joiner.text([title])[0].split()).rstrip("*∗†‡☆ ") if title else ""
    yield Document(text, file.id, title_text, doi=doi, pages=page_starts)


def _find_doi(front: str, metadata: str) -> str:
    match = re.search(_DOI, metadata) or _LABELLED_DOI.search(front) or re.search(_DOI, front)
    if not match:
        return ""
    doi = match[1].rstrip(".,;]")
    return doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi
