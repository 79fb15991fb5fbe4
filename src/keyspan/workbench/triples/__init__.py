"""Linking each problem and action of a record to the item that it is said of."""

import numpy as np

from keyspan.arrays import Bools, stable_order
from keyspan.text.negation import TermRole
from keyspan.workbench.records import Settings
from keyspan.workbench.tagging import Tagging, TagKey
from keyspan.workbench.term_index import TermIndex
from keyspan.workbench.triples.clauses import Terms, bundled_model
from keyspan.workbench.triples.records import Triples, find_triples

__all__ = ["Linker", "Triples"]


class Linker:
    """Keeps a project's triples, and links anew only the documents that a decision touches."""

    def __init__(self, settings: Settings) -> None:
        roles = (TermRole.ITEM, TermRole.PROBLEM, TermRole.ACTION)
        self._roles = {name: role for name, role in zip(settings.roles, roles, strict=True) if name}
        self._triples, self._updates = Triples(*np.zeros((4, 0), int)), 0
        self._tags: list[TagKey] = []
        self._present: Bools | None = None

    def triples(self, tagging: Tagging, index: TermIndex, present: Bools) -> Triples:
        touched = index.retagged > self._updates
        if self._present is not None:
            touched |= present != self._present
        numbers = {tag.key: number for number, tag in enumerate(tagging.tags, 1)}
        renumbered = np.array([0, *(numbers.get(key, 0) for key in self._tags)])
        document, *tags = (column[~touched[self._triples.document]] for column in self._triples)
        kept = (document, *(renumbered[tag] for tag in tags))
        both = list(map(np.append, kept, self._found(tagging, touched)))
        order = np.argsort(both[0], kind="stable")
        self._triples = Triples(*(column[order] for column in both))
        self._tags, self._updates, self._present = list(numbers), index.updates, present
        return self._triples

    def _found(self, tagging: Tagging, documents: Bools) -> Triples:
        text, mentions = tagging.text, tagging.stated
        role = np.array([self._roles.get(tag.type or "", 0) for tag in tagging.tags], np.int8)
        mentions = mentions.where(documents.take(text.document.take(mentions.start)))
        mentions = mentions.where(role.take(mentions.number) > 0).longest()
        mentions = mentions.where(stable_order(mentions.start))
        terms = Terms(mentions, role.take(mentions.number), text.layout)
        return find_triples(text, terms, [tag.name for tag in tagging.tags], bundled_model())
