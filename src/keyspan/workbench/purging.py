"""Erasing removed documents from a project's file for good."""

from dataclasses import replace

import numpy as np

from keyspan.workbench.project import Project
from keyspan.workbench.records import Edits, Import, Removal, Review, TermRecord
from keyspan.workbench.shareable import shareable_terms


def purge(project: Project) -> int:
    """Erase the removed documents and the imports that were taken back. Return how many there were.

    Their reviews go too, and the spellings that only they had. So does the history, which could
    bring those back.
    """
    store = project.store
    with store.writing():
        kept = set(np.flatnonzero(project.present).tolist())
        terms = shareable_terms(project)
        edits: Edits = {
            (TermRecord, id): terms.get(id)
            for id, term in store.terms.items()
            if terms.get(id) != term
        }
        edits |= {(Removal, number): None for number in store.removals}
        edits |= {
            (Review, number): None for number in store.reviews.keys() - project.reviews.keys()
        }
        erased: dict[int, set[int]] = {}
        gone: set[int] = set()
        for id, imported in store.imports.items():
            records = {n: imported.same_as.get(str(n), n) for n in store.entries[id]}
            gone |= {*records.values()} - kept
            erased[id] = {n for n in records if imported.taken_back or records[n] not in kept}
            is_empty = erased[id] == records.keys()
            same_as = {n: to for n, to in imported.same_as.items() if to in kept}
            edits[Import, id] = None if is_empty else replace(imported, same_as=same_as)
        store.erase(erased, edits, "Purge the removed documents")
    store.compact()
    return len(gone)
