"""One corpus from several exports, in which a record that two databases hold counts once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from keyspan.document import Document
from keyspan.readers.cells.conventions import Evidence
from keyspan.readers.columns import find
from keyspan.text.folding import fold
from keyspan.text.markup import plain_text
from keyspan.themes.by_field import ByField, Cell

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TITLE = 25  # letters: "Editorial" or "Book reviews" names no one paper


@dataclass
class Corpus:
    """The distinct documents, and each one's cell of the field that the corpus is divided by."""

    documents: list[Document] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)
    by: str | None = None
    date_evidence: dict[str, Evidence] = field(default_factory=dict)  # by file
    duplicates: int = 0
    empty: int = 0


def gather(documents: Iterable[Document], by: str | None) -> Corpus:
    """Collect the documents. A later copy of a record gives the first one what it lacks."""
    corpus, by_field = Corpus(), ByField(by)
    places: dict[str, list[int]] = defaultdict(list)  # by DOI or title
    place_of_each: list[int] = []  # of the copies too
    for given in documents:
        document = replace(given, doi=_doi(given), fields={})
        if not (document.title.strip() or document.text.strip()):
            corpus.empty += 1
            continue
        keys = list(filter(None, (document.doi, _title_key(given))))
        earlier = (place for key in keys for place in places[key])
        place = next((same for same in earlier if _is_same(corpus.documents[same], document)), None)
        if place is None:
            place = len(corpus.documents)
            corpus.documents.append(document)
        else:
            corpus.duplicates += 1
            corpus.documents[place] = _completed(corpus.documents[place], document)
        for key in keys:
            places[key] += [] if place in places[key] else [place]
        by_field.add(given)
        place_of_each.append(place)
    if corpus.documents:
        corpus.by, cells, corpus.date_evidence = by_field.chosen()
        first_filled: dict[int, Cell] = {}
        for place, cell in zip(place_of_each, cells, strict=True):
            if place not in first_filled or not first_filled[place].text:
                first_filled[place] = cell
        corpus.cells = list(first_filled.values())
    return corpus


def _doi(document: Document) -> str:
    match = _DOI.search(document.doi)
    return match[0].lower().rstrip(".") if match else ""


def _title_key(document: Document) -> str:
    """Only of a publication: work orders share a title and are still two."""
    title = "".join(_WORD.findall(fold(plain_text(document.title))))
    is_published = document.doi or find(document.fields, ["abstract", "authors", "journal"])
    return title if is_published and len(title.encode()) >= _SHORTEST_TITLE else ""


def _is_same(document: Document, other: Document) -> bool:
    if document.doi and other.doi:
        return document.doi == other.doi
    first, second = (set(_WORD.findall(fold(each.text))) for each in (document, other))
    return 2 * len(first & second) >= min(len(first), len(second))


def _completed(kept: Document, copy: Document) -> Document:
    return replace(
        kept,
        text=kept.text if kept.text.strip() else copy.text,
        doi=kept.doi or copy.doi,
        keyphrases=kept.keyphrases or copy.keyphrases,
    )
