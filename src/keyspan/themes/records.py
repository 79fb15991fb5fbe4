"""One corpus from several exports, in which a record that two databases hold counts once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from keyspan.document import Document
from keyspan.errors import OptionError, option
from keyspan.readers.cells import text_of
from keyspan.readers.columns import find
from keyspan.text.technical.markup import plain_text
from keyspan.text.words import fold

_DOI = re.compile(r"10\.\d{4,9}/\S+")
_WORD = re.compile(r"[^\W_]+")
_SHORTEST_TITLE = 25  # letters: "Editorial" or "Book reviews" names no one paper


@dataclass
class Corpus:
    """`values` has each document's cell of the field that it is divided by."""

    documents: list[Document] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    by: str | None = None
    duplicates: int = 0
    empty: int = 0


def gather(documents: Iterable[Document], by: str | None) -> Corpus:
    """A later copy of a record gives the first one what it lacks. `by` is the year unless named."""
    corpus, columns = Corpus(), dict[str, None]()
    places: dict[str, list[int]] = defaultdict(list)
    for given in documents:
        columns |= dict.fromkeys(given.fields)
        value = text_of(given.fields.get(find(given.fields, [by or "year"]) or ""))
        document = replace(given, doi=_doi(given), fields={})
        if not (document.title.strip() or document.text.strip()):
            corpus.empty += 1
            continue
        keys = list(filter(None, (document.doi, _title_key(given))))
        earlier = (at for key in keys for at in places[key])
        at = next((at for at in earlier if _is_same(corpus.documents[at], document)), None)
        if at is None:
            at = len(corpus.documents)
            corpus.documents.append(document)
            corpus.values.append(value)
        else:
            corpus.duplicates += 1
            corpus.documents[at] = _completed(corpus.documents[at], document)
            corpus.values[at] = corpus.values[at] or value
        for key in keys:
            places[key] += [] if at in places[key] else [at]
    corpus.by = find(columns, [by or "year"])
    if by and corpus.documents and not corpus.by:
        raise OptionError(
            f"There is no field {by!r}. Give {option('by')} one of: "
            f"{', '.join(list(columns)[:100])}."
        )
    return corpus


def _doi(document: Document) -> str:
    match = _DOI.search(document.doi)
    return match[0].lower().rstrip(".") if match else ""


def _title_key(document: Document) -> str:
    """Only of a publication: work orders share a title and are still two."""
    title = "".join(_WORD.findall(fold(plain_text(document.title))))
    is_published = document.doi or find(document.fields, ["abstract", "authors", "journal"])
    return title if is_published and len(title.encode()) >= _SHORTEST_TITLE else ""


def _is_same(one: Document, other: Document) -> bool:
    if one.doi and other.doi:
        return one.doi == other.doi
    first, second = (set(_WORD.findall(fold(each.text))) for each in (one, other))
    return 2 * len(first & second) >= min(len(first), len(second))


def _completed(kept: Document, copy: Document) -> Document:
    return replace(
        kept,
        text=kept.text if kept.text.strip() else copy.text,
        doi=kept.doi or copy.doi,
        keyphrases=kept.keyphrases or copy.keyphrases,
    )
