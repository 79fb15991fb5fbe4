"""A project's terms, less what only its removed documents said."""

from dataclasses import replace

from keyspan.text.folding import fold
from keyspan.workbench.project import Project
from keyspan.workbench.records import TermRecord


def shareable_terms(project: Project) -> dict[int, TermRecord]:
    """Return the terms in the order of the ranking, each with the spellings that may go out.

    A decided spelling that no document ever had, as from an imported vocabulary, is kept.
    """
    index, present, found = project.index, project.present, {}
    all_stand = present.all() and len(project.standing) == len(project.store.imports)
    for id in index.ranking:
        term = index.terms[id]
        if not all_stand:
            is_kept = index.forms_in(id, present)
            if term.state != "open" or not term.score:
                is_kept |= ~index.forms_in(id, ~present)
            forms = [form for form, keep in zip(term.forms, is_kept, strict=True) if keep]
            lost = set(map(fold, term.forms)) - set(map(fold, forms))
            is_name_lost = forms and term.state != "accepted" and fold(term.name) in lost
            term = replace(term, forms=forms, name=forms[0] if is_name_lost else term.name)
        if term.forms:
            found[id] = term
    return found


def exported_terms(project: Project) -> list[TermRecord]:
    """Return the shareable terms. An accepted one has the name that its tag has."""
    tagging = project.tagging
    return [
        replace(term, name=tagging.tag_of(id).name) if term.state == "accepted" else term
        for id, term in shareable_terms(project).items()
    ]
