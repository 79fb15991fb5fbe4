"""Tells the authors' keywords from a database's index terms, where an export has one list."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

# What databases write where there is nothing. "Na" is sodium and "NO" is nitric oxide.
_PLACEHOLDER = re.compile(
    r"""[\W_]*(?:
        n/a | n\.\ ?a | (?-i:NA) | none | null | undefined | 无
        | not\ (?:applicable|available|provided|specified|assigned)
        | no\ (?:(?:author|index)\ )?(?:terms?|key\ ?words?|abstract)
          (?:\ (?:is|are))?(?:\ (?:assigned|available|provided|given|found))?
    )?[\W_]*""",
    re.IGNORECASE | re.VERBOSE,
)
_SEMICOLON = re.compile("[;；]")
# These export their thesaurus's terms as keywords, alone or with no mark beside the authors'.
_ONLY_INDEX_TERMS = re.compile(
    r"\b(?:Embase|Medline|ERIC|PsycInfo|psyh|Cochrane|EconLit)\b", re.IGNORECASE
)
_WEB_OF_SCIENCE = re.compile(r"\b(?:WOS|ISI):|Web of Science")
_MESH_QUALIFIER = re.compile(
    r"/\*[a-z]|(?:/| \[\*?)(?:adverse effects|administration & dosage|drug effects|drug therapy"
    r"|prevention & control|therapeutic use|isolation & purification|physiopathology)\b"
)
# A library's subdivided heading, or a heading with its JEL code.
_CATALOGUED = re.compile(r"\w -- [A-Z]|\w \([A-Z]\d\d\)$")
_STARRED_HEADING_WITH_QUALIFIER = re.compile(r"\*[A-Z][^/]*/[a-z]")
# MeSH and Emtree add these to nearly every record. An author may use one of the second set.
_SURE_CHECK_TAGS = {"Humans", "nonhuman", "priority journal", "major clinical study"}
_CHECK_TAGS = {
    *("Animals", "Adult", "Female", "Male", "Middle Aged", "Young Adult"),
    *("animal", "article", "Article", "controlled study", "human"),
}
_MOST_BY_AUTHORS = 10  # journals ask for fewer


class Terms(NamedTuple):
    keywords: list[str]
    index_terms: list[str]


def is_placeholder(text: str) -> bool:
    """Return whether a value only says that there is none, as "n/a" does."""
    return len(text) < 50 and _PLACEHOLDER.fullmatch(text) is not None


def separate(listed: Iterable[str], database: str = "") -> Terms:
    """Split a list into keywords and index terms. `database` is what names the record's source.

    A list in which the two cannot be told apart counts as index terms, so that no model takes an
    indexer's "Humans" for an author's choice.
    """
    terms = [term.strip() for line in listed for term in _SEMICOLON.split(line)]
    terms = [term for term in terms if not is_placeholder(term)]
    if _is_indexed(terms, database):
        return Terms([], [_heading(term) for term in terms])
    terms = [term.lstrip("*") for term in terms]  # a star marks a major topic
    if _WEB_OF_SCIENCE.search(database):
        # Keywords Plus come last, in capitals.
        boundary = len(terms) - len(list(takewhile(str.isupper, reversed(terms))))
        return Terms(terms[:boundary], terms[boundary:])
    if "EBSCO" in database:
        # Subject headings come first, and start with a word in capitals: "BODY size".
        boundary = len(list(takewhile(_starts_in_capitals, terms)))
        return Terms(terms[boundary:], terms[:boundary])
    return Terms(terms, [])


def _is_indexed(terms: list[str], database: str) -> bool:
    return bool(
        _ONLY_INDEX_TERMS.search(database)
        or ("Scopus" in database and len(terms) > _MOST_BY_AUTHORS)
        or _SURE_CHECK_TAGS.intersection(terms)
        or len(_CHECK_TAGS.intersection(terms)) > 1
        or any(map(_has_qualifier, terms))
        or any(map(_CATALOGUED.search, terms))
    )


def _has_qualifier(term: str) -> bool:
    return bool(_MESH_QUALIFIER.search(term) or _STARRED_HEADING_WITH_QUALIFIER.match(term))


def _heading(term: str) -> str:
    """Return "Acne" for "*Acne/therapy" or "Acne [therapy]"."""
    return re.split(r"/(?=[*a-z])| \[", term)[0].lstrip("*")


def _starts_in_capitals(term: str) -> bool:
    return re.match(r"[A-Z][A-Z'-]+(?!\w)", term) is not None
