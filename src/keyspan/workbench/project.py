"""A store with what is worked out from it, each part again only when it is out of date."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.pipeline.storage import default_pipeline
from keyspan.text.analyser import Analyser
from keyspan.workbench.columns import Columns
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.dimensions import Dimension, dimensions
from keyspan.workbench.records import NotFoundError, Removal, Review, Settings, TermRecord
from keyspan.workbench.search import WordIndex
from keyspan.workbench.store import Store
from keyspan.workbench.tables import Table, column_names, fitted
from keyspan.workbench.tagging import Tagging
from keyspan.workbench.term_index import TermIndex
from keyspan.workbench.triples import Linker, Triples

Part = TypeVar("Part")

_NO_DOCUMENT = Document("")


class Project:
    """Use it inside `store.reading` or `store.writing`."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._parts: dict[str, tuple[object, Any]] = {}

    def prepare(self) -> None:
        """Work out what takes seconds, so that no request waits for it."""
        _ = self.triples, self.tagging.coverage, self.words, self.shuffled, self.column_names

    def term(self, id: int) -> TermRecord:
        if id not in self.store.terms:
            raise NotFoundError(f"There is no term {id}. Another tab may have removed it.")
        return self.store.terms[id]

    def document(self, number: int) -> Document:
        if not (0 <= number < len(self.held) and self.held[number]):
            raise NotFoundError(f"There is no document {number}. Its import may be taken back.")
        return self.documents[number]

    def occurring(self, forms: Sequence[str]) -> list[str]:
        """Return the forms that a present document has. Of several of one term, some may lack."""
        if not forms:
            return []
        found = self.concordance.mentions(forms)
        numbers = found.number[self.present[self.concordance.document[found.start]]]
        return [forms[number] for number in np.unique(numbers).tolist()]

    def labelled(self) -> dict[int, Document]:
        return {
            number: replace(self.documents[number], keyphrases=tuple(review.keyphrases))
            for number, review in sorted(self.reviews.items())
        }

    @property
    def analyser(self) -> Analyser:
        """That of `find_terms`. A project stores spellings only, so it may change."""
        return default_pipeline(self.store.settings.language).analyser

    @property
    def documents(self) -> list[Document]:
        """By number. Each is as its last import has it, with the earlier ones' other columns."""

        def merge() -> list[Document]:
            count = max(
                (max(entry, default=-1) for entry in self.store.entries.values()), default=-1
            )
            documents = [_NO_DOCUMENT] * (count + 1)
            for _, entries in self.tables:
                for number, entry in entries.items():
                    earlier = documents[number].fields
                    is_whole = earlier.keys() <= entry.fields.keys()
                    documents[number] = (
                        entry if is_whole else replace(entry, fields={**earlier, **entry.fields})
                    )
            return documents

        return self._of_documents("documents", merge)

    @property
    def held(self) -> Bools:
        """Whether an import that stands has each document."""
        documents = self.documents
        return self._of_documents(
            "held", lambda: np.array([document is not _NO_DOCUMENT for document in documents], bool)
        )

    @property
    def present(self) -> Bools:
        """Whether each document is held, and not removed."""
        present = self.held.copy()
        present[list(self.store.removals)] = False
        return present

    @property
    def reviews(self) -> dict[int, Review]:
        """Of the present documents."""
        present, standing = self.present, {0, *self.standing}
        reviews = self.store.reviews.items()
        return {
            number: review
            for number, review in reviews
            if present[number] and review.imported in standing
        }

    @property
    def columns(self) -> Columns:
        conventions = tuple((imported.decimal, imported.dates) for imported, _ in self.tables)
        return self._of_documents(
            "columns", lambda: Columns(self.tables, len(self.documents)), conventions
        )

    @property
    def column_names(self) -> list[str]:
        return self._of_documents("names", lambda: column_names(self.documents))

    @property
    def concordance(self) -> Concordance:
        return self._of_documents(
            "text", lambda: Concordance(self.documents, self.analyser, self.columns.texts)
        )

    @property
    def words(self) -> WordIndex:
        texts = (f"{document.id}\n{document.title}\n{document.text}" for document in self.documents)
        return self._of_documents("words", lambda: WordIndex(texts))

    @property
    def shuffled(self) -> Ints:
        """The order of review: at random, but copies of a text add little, and come last."""

        def shuffle() -> Ints:
            order = np.random.default_rng(0).permutation(len(self.documents))
            first = {self.documents[number].text: number for number in order[::-1].tolist()}
            first.pop("", None)
            return order[np.argsort(~np.isin(order, list(first.values())), kind="stable")]

        return self._of_documents("order", shuffle)

    @property
    def index(self) -> TermIndex:
        store = self.store
        index = self._of_documents("index", lambda: TermIndex(self.concordance))
        if store.edited_terms or not index.updates:
            index.update(store.terms, store.edited_terms if index.updates else store.terms)
            store.edited_terms.clear()
        self._of_documents("hidden", lambda: index.keep_to(self.present), self.store.edits[Removal])
        return index

    @property
    def tagging(self) -> Tagging:
        return self._of_tags(
            "tags", lambda: Tagging(self.concordance, self.index, self.store.settings, self.present)
        )

    @property
    def triples(self) -> Triples:
        store, tagging = self.store, self.tagging
        linker = self._of_documents(
            "linker", lambda: Linker(store.settings), store.edits[Settings], tagging.problem_type
        )
        return self._of_tags("triples", lambda: linker.triples(tagging, self.index, self.present))

    @property
    def dimensions(self) -> dict[str, Callable[[], Dimension]]:
        tagged = (lambda: self.tagging, lambda: self.triples)
        return dimensions(self.store.settings, self.columns, len(self.documents), *tagged)

    def dimension(self, name: str) -> Dimension:
        if name not in (known := self.dimensions):
            raise OptionError(f"Cannot divide by {name!r}. Choose from: {', '.join(known)}.")
        return self._of_tags(f"dimension {name}", known[name], self.columns)

    @property
    def standing(self) -> tuple[int, ...]:
        """The imports that are not taken back."""
        return tuple(
            id for id, imported in sorted(self.store.imports.items()) if not imported.taken_back
        )

    @property
    def tables(self) -> list[Table]:
        store, standing = self.store, self.standing
        tables = self._of_documents(
            "tables", lambda: fitted((store.imports[id], store.entries[id]) for id in standing)
        )
        # How an import's cells are read can change without its documents changing.
        return [
            (replace(store.imports[id], options=imported.options), entries)
            for id, (imported, entries) in zip(standing, tables, strict=True)
        ]

    def _of_tags(self, name: str, make: Callable[[], Part], *more: Hashable) -> Part:
        edits = (self.store.edits[kind] for kind in (Settings, Removal))
        return self._of_documents(name, make, self.index.last_retagging, *edits, *more)

    def _of_documents(self, name: str, make: Callable[[], Part], *more: Hashable) -> Part:
        imports = [
            (id, imported.options.get("id_field"), imported.same_as)
            for id, imported in self.store.imports.items()
            if not imported.taken_back
        ]
        source = (imports, self.store.entry_edits, more)
        known = self._parts.get(name)
        part = known[1] if known and known[0] == source else make()
        self._parts[name] = source, part
        return part
