"""Choosing a document, suggesting its phrases, and keeping the verdict."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from keyspan.annotation.project import Project
from keyspan.annotation.records import Review, check_version
from keyspan.document import Document, Keyphrase
from keyspan.text.matching import locate
from keyspan.text.words import fold

_SNIPPET = 120
_MOST_TAGS = 10


def listing(
    project: Project, search: str, only: str, tags: Sequence[str], offset: int, most: int
) -> dict[str, Any]:
    """`only` is `open` or `reviewed`. Open documents come in the order to review them in."""
    reviews, words = project.store.reviews, fold(search).split()
    numbers: Iterable[int] = range(len(project.store.documents))
    if only == "open":
        numbers = _unseen_first(project)
    elif only == "reviewed":
        numbers = sorted(reviews, key=lambda number: -reviews[number].version)
    for tagged in map(project.tagging.having, tags):
        numbers = [number for number in numbers if number in tagged]
    texts = project.searchable
    for word in words:
        numbers = [number for number in numbers if word in texts[number]]
    found = list(numbers)
    page = [(number, project.document(number)) for number in found[offset:][:most]]
    rows = [
        {
            "number": number,
            "snippet": (one.title or one.text)[:_SNIPPET],
            "reviewed": number in reviews,
        }
        for number, one in page
    ]
    return {"total": len(found), "documents": rows}


def view(project: Project, number: int, suggested: Sequence[Keyphrase]) -> dict[str, Any]:
    """The document with its phrases: the review's, then the model's, then the vocabulary's."""
    document, review = project.document(number), project.store.reviews.get(number)
    closed_form = project.analyser.closed_form
    tags = [
        (" ".join(getattr(document, span.field)[span.start : span.end].split()), tag)
        for _, span, tag in project.tagging.longest(number)
    ]
    offers = [
        *((phrase, True) for phrase in (review.keyphrases if review else ())),
        *((phrase, False) for phrase in (review.rejected if review else ())),
        *((one.phrase, one.selected and not review) for one in suggested if _allowed(project, one)),
        *((phrase, False) for phrase, _ in Counter(one for one, _ in tags).most_common(_MOST_TAGS)),
    ]
    distinct: dict[str, tuple[str, bool]] = {}
    for phrase, accepted in offers:
        distinct.setdefault(closed_form(phrase), (phrase, accepted))
    scores = {closed_form(one.phrase): one.score for one in suggested}
    placed = place(project, document, [phrase for phrase, _ in distinct.values()])
    phrases = [
        one | {"accepted": accepted, "score": scores.get(form)}
        for one, (form, (_, accepted)) in zip(placed, distinct.items(), strict=True)
    ]
    shown = (None, "", document.id, document.title, document.text)
    return {
        "number": number,
        "id": document.id,
        "title": document.title,
        "text": document.text,
        "fields": {
            name: str(cell)[:_SNIPPET]
            for name, cell in document.fields.items()
            if cell not in shown and not isinstance(cell, list | dict)
        },
        "version": review.version if review else 0,
        "reviewed": review is not None,
        "phrases": sorted(phrases, key=lambda one: not one["spans"]),
    }


def place(project: Project, document: Document, phrases: Sequence[str]) -> list[dict[str, Any]]:
    """Each phrase with its spans, and its type if it is an accepted term."""
    [found] = locate(project.analyser.tokens([document]), [phrases])
    terms = [project.store.terms.get(project.owners.get(fold(phrase), 0)) for phrase in phrases]
    return [
        {
            "phrase": phrase,
            "spans": list(map(asdict, found.get(phrase, ()))),
            "type": term and term.type,
        }
        for phrase, term in zip(phrases, terms, strict=True)
    ]


def save(
    project: Project, number: int, version: int, keyphrases: Sequence[str], rejected: Sequence[str]
) -> None:
    name = f"document {project.document(number).id}"
    check_version(project.store.reviews.get(number), version, f"The review of {name}")
    review = Review(_distinct(keyphrases), _distinct(rejected))
    project.store.change(f"Review {name}", {(Review, number): review})


def _unseen_first(project: Project) -> list[int]:
    """In random order, but a copy of a reviewed text adds nothing to learn from, and comes last."""
    documents, reviews = project.store.documents, project.store.reviews
    seen = {documents[number].text for number in reviews} | {""}
    waiting = [number for number in project.shuffled if number not in reviews]
    return sorted(waiting, key=lambda number: documents[number].text in seen)


def _allowed(project: Project, keyphrase: Keyphrase) -> bool:
    id = project.owners.get(fold(keyphrase.phrase))
    return not id or project.term(id).state != "rejected"


def _distinct(phrases: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases if phrase.strip()))
