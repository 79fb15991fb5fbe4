"""Adding the terms of new documents to the ranking, without undoing a decision."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress, count

from keyspan.document import Term
from keyspan.terms import find_terms
from keyspan.text.folding import fold
from keyspan.text.same_term import closed_form
from keyspan.workbench.project import Project
from keyspan.workbench.records import Change, Edits, Import, TermRecord


def rank_terms(
    project: Project, jobs: int = 1, announce: Callable[[str], None] = lambda step: None
) -> None:
    """If an import awaits it. The project stays free meanwhile, and a killed run loses nothing."""
    store = project.store
    with store.reading():
        waiting = [
            id
            for id, imported in store.imports.items()
            if not (imported.ranked or imported.taken_back)
        ]
        corpus, language = (
            list(compress(project.documents, project.present)),
            store.settings.language,
        )
    if not waiting:
        return
    found = find_terms(corpus, language=language, jobs=jobs, announce=announce)
    with store.writing():
        merged = _merged(project, found)
        # Only a new spelling makes a term another one than a tab has seen.
        respelled: Edits = {
            (TermRecord, id): term
            for id, term in merged.items()
            if id in store.terms and term.forms != store.terms[id].forms
        }
        if respelled:
            store.commit(Change(f"Add spellings to {len(respelled):,} terms", respelled))
        edits: Edits = {(TermRecord, id): term for id, term in merged.items()}
        edits |= {(Import, id): replace(store.imports[id], ranked=True) for id in waiting}
        store.put({key: record for key, record in edits.items() if key not in respelled})


def _merged(project: Project, found: Sequence[Term]) -> dict[int, TermRecord]:
    """The changed terms. A new spelling joins a decided one only if it is the same term."""
    before = project.store.terms
    terms = dict(before)
    owners = {fold(form): id for id, term in terms.items() for form in term.forms}
    ids = count(max(terms, default=0) + 1)
    spelled = [*owners, *(fold(form) for term in found for form in (term.term, *term.variants))]
    keys = {form: closed_form(form, project.analyser.language) for form in spelled}
    by_term = {keys[form]: id for form, id in reversed(owners.items())}
    placed = set(owners)
    for term in reversed(found):  # so that a term keeps the best score of its forms
        forms = {fold(form): form for form in (term.term, *term.variants)}
        home = next((owners[form] for form in forms if form in owners), None)
        if home:
            terms[home] = replace(terms[home], score=term.score)
        unplaced = []
        for form in (form for form in forms if form not in placed):
            id = by_term.get(keys[form]) or (home if home and terms[home].state == "open" else 0)
            if id:
                terms[id] = replace(terms[id], forms=[*terms[id].forms, forms[form]])
            else:
                unplaced.append(forms[form])
        placed.update(forms)
        if unplaced:
            name = terms[home].name if home else term.term
            terms[next(ids)] = TermRecord(name, unplaced, term.score)
    return {id: term for id, term in terms.items() if term != before.get(id)}
