"""Adding documents to a project, and their terms to its ranking, without undoing a decision."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from keyspan.annotation.project import Project
from keyspan.annotation.records import Edits, Review, TermRecord
from keyspan.document import Document, Term
from keyspan.terms import find_terms


def add_documents(
    project: Project,
    documents: Sequence[Document],
    jobs: int = 1,
    announce: Callable[[str], None] = lambda step: None,
) -> int:
    """Returns how many were new. A document's own keyphrases count as its review."""
    store = project.store
    with store.writing():
        known = store.digests()
        added = [pair for pair in _with_digests(documents) if pair[0] not in known]
        if not added:
            return 0
        corpus = [*store.documents, *(document for _, document in added)]
        found = find_terms(corpus, language=store.settings.language, jobs=jobs, announce=announce)
        edits = _merged(project, found)
        for number, (_, document) in enumerate(added, len(store.documents)):
            if document.keyphrases:
                edits[Review, number] = Review(document.keyphrases)
        store.append(added)
        store.change("Add documents", edits)
        store.forget_history()  # it holds terms as they were before
    return len(added)


def _with_digests(documents: Sequence[Document]) -> Iterator[tuple[str, Document]]:
    """A row is known by its cells and not by its number, so a table may grow at the top."""
    seen: Counter[str] = Counter()
    for one in documents:
        content = [
            one.title,
            one.text,
            {name: str(cell) for name, cell in one.fields.items()} or one.id,
        ]
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]
        seen[digest] += 1
        yield f"{digest}-{seen[digest]}", one


def _merged(project: Project, found: Sequence[Term]) -> Edits:
    """A new spelling joins a decided term only if it has the stems of one of its forms."""
    terms, owners = dict(project.store.terms), project.owners
    ids = count(max(terms, default=0) + 1)
    spelled = [*owners, *(form for term in found for form in (term.term, *term.variants))]
    keys = dict(zip(spelled, project.analyser.keys(spelled).tolist(), strict=True))
    by_stems = {keys[form]: id for form, id in reversed(owners.items())}
    for term in reversed(found):  # so that a term keeps the best score of its forms
        forms = (term.term, *term.variants)
        home = next((owners[form] for form in forms if form in owners), None)
        if home:
            terms[home] = replace(terms[home], score=term.score)
        unplaced = []
        for form in (form for form in forms if form not in owners):
            id = by_stems.get(keys[form]) or (home if home and terms[home].state == "open" else 0)
            if id:
                terms[id] = replace(terms[id], forms=[*terms[id].forms, form])
            else:
                unplaced.append(form)
        if unplaced:
            name = terms[home].name if home else term.term
            terms[next(ids)] = TermRecord(name, unplaced, term.score)
    before = project.store.terms
    return {(TermRecord, id): term for id, term in terms.items() if term != before.get(id)}
