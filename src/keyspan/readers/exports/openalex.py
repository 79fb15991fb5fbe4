"""OpenAlex's works: a page of its API, an array, or the lines of its snapshot."""

from keyspan.document import MOST_CHARACTERS
from keyspan.errors import InputError
from keyspan.readers import json_records
from keyspan.readers.columns import Record
from keyspan.readers.exports import entries
from keyspan.readers.records import as_text
from keyspan.readers.source import File, Reading, too_long

_INDEX = "abstract_inverted_index"


def read(file: File) -> Reading:
    return entries.documents(file, json_records.converted(file, _entry, envelope="results"))


def _entry(work: Record) -> Record:
    # Its "keywords" are a program's, and no author's.
    assigned = [*_names(work.get("keywords")), *_names(work.get("mesh"))]
    return {name: value for name, value in work.items() if name != _INDEX} | entries.entry(
        id=as_text(work.get("id"), "id"),
        title=as_text(work.get("title") or work.get("display_name"), "title"),
        abstract=_abstract(work.get(_INDEX)) or as_text(work.get("abstract"), "abstract"),
        keywords=(),
        index_terms=assigned,
        date=work.get("publication_year") or work.get("publication_date"),
        doi=as_text(work.get("doi"), "doi"),
    )


def _names(terms: object) -> list[str]:
    return [
        as_text(term.get("display_name") or term.get("descriptor_name") or term.get("keyword"))
        if isinstance(term, dict)
        else as_text(term)
        for term in (terms if isinstance(terms, list) else ())
    ]


def _abstract(index: object) -> str:
    """An abstract comes as each word with its positions."""
    if not index:
        return ""
    if not isinstance(index, dict) or not all(
        isinstance(places, list) and all(isinstance(place, int) for place in places)
        for places in index.values()
    ):
        raise InputError(f"{_INDEX!r} is not words with their positions. Download it again.")
    if sum((len(word) + 1) * len(places) for word, places in index.items()) > MOST_CHARACTERS:
        raise InputError(too_long("the abstract"))
    words = sorted((place, word) for word, places in index.items() for place in places)
    return " ".join(word for _, word in words)
