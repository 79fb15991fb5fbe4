"""What is looked up about the terms. A decision changes only what it touches."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from keyspan.arrays import Bools, stable_order
from keyspan.text.folding import fold
from keyspan.text.matching import are_short_forms, precedence
from keyspan.text.mentions import Mentions
from keyspan.text.same_term import closed_form
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.records import TermRecord
from keyspan.workbench.search import searchable

_NONE = np.zeros(0, np.int32)


class TermIndex:
    def __init__(self, text: Concordance) -> None:
        self._text = text
        self.terms: dict[int, TermRecord] = {}
        self.owners: dict[str, int] = {}  # by the folded form
        self.searchable: dict[int, str] = {}
        self.ranking: list[int] = []
        self.accepted: set[int] = set()
        self.unmentioned: set[int] = set()  # undecided terms that no present document has
        self._present = np.ones(len(text.documents), bool)
        self._witness: dict[int, int] = {}  # for each other ranked term, a document that has it
        self.updates = 0
        self.last_retagging = 0  # the last update to touch an accepted term
        self.retagged = np.zeros(len(text.documents), int)  # the last update to touch each document
        self._mentions: dict[int, Mentions] = {}  # of each term, numbered by its forms
        # Forms of the same term compete for a mention.
        self._rivals: dict[str, set[int]] = defaultdict(set)

    def mentions(self, id: int) -> Mentions:
        return self._mentions.get(id) or Mentions(_NONE, _NONE, _NONE)

    def owner(self, form: str) -> TermRecord | None:
        return self.terms.get(self.owners.get(fold(form), 0))

    def share(self, id: int, forms: Sequence[str]) -> float:
        """Of the term's mentions."""
        own = np.array([form in forms for form in self.terms[id].forms])[self.mentions(id).number]
        return float(own.mean()) if len(own) else 0.0

    def forms_in(self, id: int, documents: Bools) -> Bools:
        """Tell which of a term's forms the documents have."""
        mentions = self.mentions(id)
        own = mentions.number[documents.take(self._text.document.take(mentions.start))]
        return np.bincount(own, minlength=len(self.terms[id].forms)) > 0

    def keep_to(self, present: Bools) -> None:
        """Hide the undecided terms that only removed documents have."""
        self._present = present
        removed = set(np.flatnonzero(~present).tolist())
        self._look_for_witnesses(
            self.unmentioned | {id for id, number in self._witness.items() if number in removed}
        )

    def update(self, terms: Mapping[int, TermRecord], edited: Iterable[int]) -> None:
        """Take in the terms with the `edited` ids."""
        known, self.updates = self.terms, self.updates + 1
        changed = {id for id in edited if known.get(id) != terms.get(id)}
        before = [(id, known[id]) for id in changed if id in known]
        now = [(id, terms[id]) for id in changed if id in terms]
        for id, term in before:
            for form in term.forms:
                self.owners.pop(fold(form), None)
                self._rivals[self._group(form)].discard(id)
        for id, term in now:
            self.searchable[id] = searchable(term.name, *term.forms)
            for form in term.forms:
                self.owners[fold(form)] = id
                self._rivals[self._group(form)].add(id)
        touched = self._with_rivals([term for _, term in (*before, *now)], terms) | changed
        self._mark_retagged(touched)
        for id, _ in before:
            del known[id]
        known.update(now)
        self.accepted -= changed
        self.accepted.update(id for id, term in now if term.state == "accepted")
        self._rerank(before, now)
        is_same = (
            len(touched) == len(before) == len(now) == 1 and before[0][1].forms == now[0][1].forms
        )
        if touched & terms.keys() and not is_same:
            self._find([id for id in touched if id in terms])
        self._mark_retagged(touched)
        self._look_for_witnesses(touched)

    def rank(self, id: int) -> tuple[float, int]:
        return -self.terms[id].score, id

    def _rerank(
        self, before: list[tuple[int, TermRecord]], now: list[tuple[int, TermRecord]]
    ) -> None:
        if not before and len(now) == 1:
            insort(self.ranking, now[0][0], key=self.rank)
        elif {(id, term.score) for id, term in before} != {(id, term.score) for id, term in now}:
            self.ranking = sorted(self.terms, key=self.rank)

    def _group(self, form: str) -> str:
        return closed_form(form, self._text.analyser.language)

    def _with_rivals(
        self, changed: Sequence[TermRecord], terms: Mapping[int, TermRecord]
    ) -> set[int]:
        found: set[int] = set()
        while changed:
            groups = {self._group(form) for term in changed for form in term.forms}
            more = set().union(*map(self._rivals.__getitem__, groups)) - found
            found, changed = found | more, [terms[id] for id in more]
        return found

    def _find(self, ids: list[int]) -> None:
        terms = [self.terms[id] for id in ids]
        forms = [form for term in terms for form in term.forms]
        short_forms = [is_short for term in terms for is_short in are_short_forms(term.forms)]
        keys = [precedence(form, term.state) for term in terms for form in term.forms]
        order = sorted(range(len(forms)), key=keys.__getitem__)
        found = self._text.mentions([forms[n] for n in order], [short_forms[n] for n in order])
        found = found._replace(number=np.array(order, np.int32)[found.number])
        found = found.where(stable_order(found.number))
        firsts = np.cumsum([0, *(len(term.forms) for term in terms)])
        bounds = np.searchsorted(found.number, firsts).tolist()
        for index, id in enumerate(ids):
            number, start, stop = (column[bounds[index] : bounds[index + 1]] for column in found)
            self._mentions[id] = Mentions(number - int(firsts[index]), start, stop)

    def _mark_retagged(self, ids: Iterable[int]) -> None:
        for id in ids:
            if id in self.accepted:
                self.last_retagging = self.updates
                self.retagged[self._text.document[self.mentions(id).start]] = self.updates

    def _look_for_witnesses(self, ids: set[int]) -> None:
        self.unmentioned -= ids
        for id in ids:
            self._witness.pop(id, None)
            term = self.terms.get(id)
            if term and term.state == "open" and term.score:  # one that the user added has none
                documents = self._text.document.take(self.mentions(id).start)
                if len(documents := documents[self._present.take(documents)]):
                    self._witness[id] = int(documents[0])
                else:
                    self.unmentioned.add(id)
