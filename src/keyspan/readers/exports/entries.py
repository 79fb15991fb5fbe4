"""The fields that every bibliography's entries have, whatever it calls them."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from keyspan.readers import records
from keyspan.readers.columns import UsualNames
from keyspan.readers.exports.keywords import is_placeholder
from keyspan.readers.source import File, Reading

_NAMES = UsualNames(("abstract", "body"), ("title",), ("id",), ("keywords",))
_YEAR = re.compile(r"(?<!\d)[12]\d{3}")
_DOI = re.compile(r"10\.\d+(?:\.\d+)*/\S+")
_DOI_LINK = re.compile(r"\s*(?:https?://(?:dx\.|www\.)?doi\.org/|doi:\s*)(\S+)", re.IGNORECASE)
_FORMATTING_TAG = re.compile(r"</?(?:i|b|em|sub|sup|inf|italic)>")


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
    links: Iterable[str] = (),
) -> dict[str, object]:
    """Return an entry's common fields.

    `keywords` are the authors' own, and `index_terms` are a database's. A link to doi.org among
    the `links` stands in for a missing `doi`.
    """
    doi = bare_doi(doi) or _linked_doi(links)
    return {
        "id": id or doi,
        "title": title,
        "abstract": "" if is_placeholder(abstract) else abstract,
        "keywords": _distinct(keywords),
        "index_terms": _distinct(index_terms),
        "year": year_in(date),
        "doi": doi,
    }


def full_title(title: str, *subtitles: str) -> str:
    """Join a title and its subtitles as a citation does."""
    for subtitle in filter(None, subtitles):
        if not title.casefold().endswith(f": {subtitle.casefold()}"):
            colon = "" if not title or title[-1] in ":.?!" else ":"
            title = f"{title}{colon} {subtitle}".strip()
    return title


def year_in(date: object) -> str:
    return match[0] if (match := _YEAR.search(str(date))) else ""


def bare_doi(text: str) -> str:
    """Return the first DOI in a text, without the resolver's address or a label."""
    return match[0].rstrip(".,;") if (match := _DOI.search(text)) else ""


def _linked_doi(links: Iterable[str]) -> str:
    matches = filter(None, map(_DOI_LINK.match, links))
    return bare_doi(" ".join(unquote(match[1]) for match in matches))


def _distinct(phrases: Iterable[str]) -> tuple[str, ...]:
    tidied = (" ".join(_FORMATTING_TAG.sub("", phrase).split()) for phrase in phrases)
    return tuple(dict.fromkeys(phrase for phrase in tidied if not is_placeholder(phrase)))
