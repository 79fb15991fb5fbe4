"""A store with what is worked out from it, each part again only when it is out of date."""

import random
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

from keyspan.annotation.columns import Columns
from keyspan.annotation.concordance import Concordance, Mentions
from keyspan.annotation.records import NotFoundError, TermRecord
from keyspan.annotation.store import Store
from keyspan.annotation.tagging import Tagging
from keyspan.document import Document
from keyspan.pipeline.storage import default_pipeline
from keyspan.text.analyser import Analyser
from keyspan.text.words import fold

Part = TypeVar("Part")


class Project:
    """Use it inside `store.reading` or `store.writing`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._parts: dict[str, tuple[Hashable, Any]] = {}

    def term(self, id: int) -> TermRecord:
        if id not in self.store.terms:
            raise NotFoundError(f"There is no term {id}. Another tab may have removed it.")
        return self.store.terms[id]

    def document(self, number: int) -> Document:
        if not 0 <= number < len(self.store.documents):
            raise NotFoundError(f"There is no document {number}.")
        return self.store.documents[number]

    def labelled(self) -> list[Document]:
        return [
            replace(self.store.documents[number], keyphrases=tuple(review.keyphrases))
            for number, review in sorted(self.store.reviews.items())
        ]

    @property
    def analyser(self) -> Analyser:
        """That of `find_terms`. A project stores spellings only, so it may change."""
        return default_pipeline(self.store.settings.language).analyser

    @property
    def concordance(self) -> Concordance:
        return self._of_documents("text", lambda: Concordance(self.store.documents, self.analyser))

    @property
    def columns(self) -> Columns:
        return self._of_documents("columns", lambda: Columns(self.store.documents))

    @property
    def searchable(self) -> list[str]:
        documents = self.store.documents
        return self._of_documents(
            "search", lambda: [fold(f"{one.id}\n{one.title}\n{one.text}") for one in documents]
        )

    @property
    def shuffled(self) -> list[int]:
        count = len(self.store.documents)
        return self._of_documents("order", lambda: random.Random(0).sample(range(count), count))

    @property
    def owners(self) -> dict[str, int]:
        """Each form's term."""
        terms = self.store.terms
        return self._of_terms(
            "owners", lambda: {form: id for id, term in terms.items() for form in term.forms}
        )

    @property
    def ranking(self) -> list[int]:
        terms = self.store.terms
        return self._of_terms(
            "ranking", lambda: sorted(terms, key=lambda id: (-terms[id].score, id))
        )

    @property
    def mentions(self) -> Mentions:
        forms = self._of_terms("forms", lambda: frozenset(self.owners))

        def find() -> Mentions:
            ranked = [form for id in self.ranking for form in self.store.terms[id].forms]
            return self.concordance.mentions(ranked)

        return self._part("mentions", (len(self.store.documents), forms), find)

    @property
    def tagging(self) -> Tagging:
        ranked = (self.store.terms[id] for id in self.ranking)
        return self._of_terms("tags", lambda: Tagging(self.concordance, self.mentions, ranked))

    def _of_documents(self, name: str, make: Callable[[], Part]) -> Part:
        return self._part(name, len(self.store.documents), make)

    def _of_terms(self, name: str, make: Callable[[], Part]) -> Part:
        return self._part(name, (len(self.store.documents), self.store.edits[TermRecord]), make)

    def _part(self, name: str, source: Hashable, make: Callable[[], Part]) -> Part:
        known = self._parts.get(name)
        part = known[1] if known and known[0] == source else make()
        self._parts[name] = source, part
        return part
