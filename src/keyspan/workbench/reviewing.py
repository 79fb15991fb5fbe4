"""Choosing a document, suggesting its phrases, and keeping the verdict."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.text.matching import locate
from keyspan.text.same_term import closed_form
from keyspan.workbench.paging import Place, page
from keyspan.workbench.pivot import Condition, meeting
from keyspan.workbench.project import Project
from keyspan.workbench.records import Change, Removal, Review, check_version
from keyspan.workbench.search import needles, searchable

_SNIPPET = 120
_MOST_TAGS = 10


def listing(
    project: Project, search: str, only: str, where: Sequence[Condition], place: Place
) -> dict[str, Any]:
    """`only` is `open`, `reviewed` or `removed`. Open ones come in the order to review them in."""
    reviews = project.reviews
    fits = project.held & ~project.present if only == "removed" else meeting(project, where)
    is_reviewed = np.zeros(len(fits), bool)
    is_reviewed[list(reviews)] = True
    if only in ("open", "reviewed"):
        fits &= is_reviewed == (only == "reviewed")
    for needle in needles(search):
        found = project.words.having(needle)
        found[
            [
                number
                for number, review in reviews.items()
                if needle in searchable(*review.keyphrases)
            ]
        ] = True
        fits &= found
    order = project.shuffled if only == "open" else np.arange(len(fits))
    order = order[project.held[order]]
    shown, left_out = page(order, fits[order], place)
    return left_out | {"rows": [_summary(project, number, number in reviews) for number in shown]}


def _summary(project: Project, number: int, is_reviewed: bool) -> dict[str, Any]:
    document, review = project.documents[number], project.store.reviews.get(number)
    return {
        "id": number,
        "snippet": (document.title or document.text)[:_SNIPPET],
        "reviewed": is_reviewed,
        "removed": number in project.store.removals,
        "version": review.version if review else 0,
    }


def view(project: Project, number: int, suggested: Sequence[Keyphrase]) -> dict[str, Any]:
    """The document with its phrases: the review's, then the model's, then the vocabulary's."""
    document, review = project.document(number), project.reviews.get(number)
    same_term = partial(closed_form, language=project.analyser.language)
    tags = [
        (" ".join(getattr(document, span.field)[span.start : span.end].split()), tag)
        for _, span, tag in project.tagging.spans(number)
    ]
    offers = [
        *((phrase, False) for phrase in (review.rejected if review else ())),
        *(
            (keyphrase.phrase, keyphrase.selected and not review)
            for keyphrase in suggested
            if _allowed(project, keyphrase)
        ),
        *((phrase, False) for phrase, _ in Counter(tag for tag, _ in tags).most_common(_MOST_TAGS)),
    ]
    chosen = dict.fromkeys(review.keyphrases if review else (), True)  # all, however alike
    seen = set(map(same_term, chosen))
    for phrase, accepted in offers:
        if same_term(phrase) not in seen:
            seen.add(same_term(phrase))
            chosen[phrase] = accepted
    scores = {same_term(keyphrase.phrase): keyphrase.score for keyphrase in suggested}
    phrases = [
        shown
        | {"accepted": chosen[shown["phrase"]], "score": scores.get(same_term(shown["phrase"]))}
        for shown in place(project, document, list(chosen))
    ]
    shown = (None, "", document.id, document.title, document.text)
    return _summary(project, number, review is not None) | {
        "name": document.id,
        "title": document.title,
        "text": document.text,
        "fields": {
            name: str(cell)[:_SNIPPET]
            for name, cell in document.fields.items()
            if cell not in shown and not isinstance(cell, list | dict)
        },
        "phrases": sorted(phrases, key=lambda shown: not shown["spans"]),
    }


def place(project: Project, document: Document, phrases: Sequence[str]) -> list[dict[str, Any]]:
    """Each phrase with its spans, and its type if it is an accepted term."""
    [found] = locate(project.analyser.tokens([document]), [phrases])
    terms = map(project.index.owner, phrases)
    return [
        {
            "phrase": phrase,
            "term": closed_form(phrase, project.analyser.language),
            "spans": list(map(asdict, found.get(phrase, ()))),
            "type": term and term.type,
        }
        for phrase, term in zip(phrases, terms, strict=True)
    ]


def save(
    project: Project,
    number: int,
    version: int,
    keyphrases: Sequence[str],
    rejected: Sequence[str],
    corrected: bool,
    added: Sequence[str],
) -> Change:
    """Keep a review.

    Args:
        corrected: Whether the phrases differ from those that were shown.
        added: The keyphrases that the user typed. One that another already spells is dropped.
    """
    name, earlier = f"document {project.document(number).id}", project.store.reviews.get(number)
    check_version(earlier, version, f"The review of {name}")
    as_suggested = not corrected and (earlier is None or earlier.as_suggested)
    same_term = partial(closed_form, language=project.analyser.language)
    chosen = [phrase for phrase in _distinct(keyphrases) if phrase not in added]
    seen = set(map(same_term, chosen))
    for phrase in _distinct(added):
        if same_term(phrase) not in seen:
            seen.add(same_term(phrase))
            chosen.append(phrase)
    others = [phrase for phrase in _distinct(rejected) if same_term(phrase) not in seen]
    review = Review(chosen, others, as_suggested)
    return Change(f"Review {name}", {(Review, number): review})


def remove(project: Project, number: int, removed: bool) -> Change:
    summary = f"{'Remove' if removed else 'Restore'} document {project.document(number).id}"
    return Change(summary, {(Removal, number): Removal() if removed else None})


def _allowed(project: Project, keyphrase: Keyphrase) -> bool:
    term = project.index.owner(keyphrase.phrase)
    return not term or term.state != "rejected"


def _distinct(phrases: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases if phrase.strip()))
