"""One corpus from several exports, in which a record that two databases hold counts once."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from keyspan.document import Document
from keyspan.readers.cells.conventions import Evidence
from keyspan.readers.columns import find
from keyspan.text.folding import fold
from keyspan.text.markup import plain_text
from keyspan.themes.by_field import ByField, Cell

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TITLE = 25  # letters: "Editorial" or "Book reviews" names no one paper
_MOST_COMPARED = 30
_WHOLE_ABSTRACT = 50  # distinct words
_MUCH, _NEARLY_ALL = 0.5, 0.95  # of the words of the shorter abstract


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
    """Collect the documents. A record keeps its first id, and has the fullest of its texts."""
    corpus, by_field = Corpus(), ByField(by)
    works = _Works()
    copies: list[tuple[int, int]] = []  # each record's place, and the length of its text
    for given in documents:
        document = replace(given, doi=_doi(given), fields={})
        if not (document.title.strip() or document.text.strip()):
            corpus.empty += 1
            continue
        unused = len(corpus.documents)
        place = works.place(document, unused) if _is_published(given) else unused
        if place == unused:
            corpus.documents.append(document)
        else:
            corpus.duplicates += 1
            corpus.documents[place] = _completed(corpus.documents[place], document)
        by_field.add(given)
        copies.append((place, len(document.text)))
    if corpus.documents:
        corpus.by, cells, corpus.date_evidence = by_field.chosen()
        # The fullest copy gives the year or group, whichever file came first.
        best: dict[int, tuple[bool, int, str]] = {}
        chosen: dict[int, Cell] = {}
        for (place, size), cell in zip(copies, cells, strict=True):
            if (rank := (not cell.text, -size, cell.text)) <= best.setdefault(place, rank):
                best[place], chosen[place] = rank, cell
        corpus.cells = list(chosen.values())
    return corpus


def _doi(document: Document) -> str:
    match = _DOI.search(document.doi)
    return match[0].lower().rstrip(".") if match else ""


def _is_published(document: Document) -> bool:
    """Work orders share a title, and even have authors, and are still two."""
    names = document.fields
    is_cited = find(names, ["authors"]) and find(names, ["year"]) and not document.text.strip()
    return bool(document.doi or is_cited or find(names, ["abstract", "journal"]))


class _Work(NamedTuple):
    place: int
    doi: str
    title: str  # only its letters and digits
    text: str

    def is_same(self, other: "_Work") -> bool:
        if self.doi and self.doi == other.doi and self.title and self.title == other.title:
            return True
        first, second = _words(self.text), _words(other.text)
        if self.doi and other.doi and self.doi != other.doi:  # one of which may have a typo
            shared_words = len(first & second)
            return shared_words >= max(_WHOLE_ABSTRACT, 0.9 * max(len(first), len(second)))
        shared = len(first & second) / least if (least := min(len(first), len(second))) else None
        # Chapters share their book's DOI. One database drops a subtitle, or translates the title.
        is_titled_alike = self.title in other.title or other.title in self.title
        if shared is None:
            return is_titled_alike
        return shared >= (_MUCH if is_titled_alike else _NEARLY_ALL)


class _Works:
    """The publications so far, by their DOIs and titles."""

    def __init__(self) -> None:
        # Hundreds of records may be called "Editorial comment", so only the latest are compared.
        self._latest: dict[str, deque[_Work]] = defaultdict(lambda: deque(maxlen=_MOST_COMPARED))
        self._exact: dict[tuple[str, str], _Work] = {}

    def place(self, document: Document, unused: int) -> int:
        """Return the place of the document's earlier copy, or else give it the unused one."""
        title = "".join(_WORD.findall(fold(plain_text(document.title))))
        work = _Work(unused, document.doi, title, document.text)
        keys = [key for key in (work.doi, title * (len(title.encode()) >= _SHORTEST_TITLE)) if key]
        exact = filter(None, (self._exact.get((key, work.text or title)) for key in keys))
        earlier = chain(exact, *(self._latest[key] for key in keys))
        if copy := next(filter(work.is_same, earlier), None):
            work = work._replace(place=copy.place, doi=work.doi or copy.doi)
        for key in keys:
            self._latest[key].append(work)
            self._exact.setdefault((key, work.text or title), work)
        return work.place


@lru_cache(maxsize=4 * _MOST_COMPARED)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(text)))


def _completed(kept: Document, copy: Document) -> Document:
    fuller = max(kept, copy, key=lambda own: (len(own.text.strip()), own.text, own.title))
    return replace(
        kept,
        title=fuller.title or kept.title or copy.title,
        text=fuller.text,
        doi=kept.doi or copy.doi,
        keyphrases=kept.keyphrases or copy.keyphrases,
    )
