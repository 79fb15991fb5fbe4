"""The fields that every bibliography's entries have, whatever it calls them."""

import re
from collections.abc import Iterable

from keyspan.readers import records
from keyspan.readers.columns import UsualNames
from keyspan.readers.source import File, Reading

_NAMES = UsualNames(("abstract", "body"), ("title",), ("id",), ("keywords",))
_YEAR = re.compile(r"(?<!\d)[12]\d{3}")
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")


def documents(file: File, entries: Iterable[records.Placed]) -> Reading:
    return records.documents(file, entries, _NAMES)


def entry(
    *,
    id: str,
    title: str,
    abstract: str,
    keywords: Iterable[str],
    index_terms: Iterable[str] = (),
    date: object,
    doi: str,
) -> dict[str, object]:
    """`keywords` are the authors' own, and `index_terms` are a database's."""
    return {
        "id": id or bare_doi(doi),
        "title": title,
        "abstract": abstract,
        "keywords": _distinct(keywords),
        "index_terms": _distinct(index_terms),
        "year": year_in(date),
        "doi": bare_doi(doi),
    }


def year_in(date: object) -> str:
    return match[0] if (match := _YEAR.search(str(date))) else ""


def bare_doi(text: str) -> str:
    """Without the resolver's address, or a label."""
    return match[0] if (match := _DOI.search(text)) else ""


def _distinct(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(phrase.split()) for phrase in phrases))))
