"""What is looked up about the terms. A decision changes only what it touches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from keyspan.arrays import Ints, stable_order
from keyspan.text.folding import fold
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
        self.unmentioned: set[int] = set()  # undecided terms of an import that was taken back
        self.covering = np.zeros(len(text.document), np.int16)  # accepted mentions on each token
        self.updates = 0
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

    def update(self, terms: Mapping[int, TermRecord]) -> None:
        known, self.updates = self.terms, self.updates + 1
        changed = {id for id, record in terms.items() if known.get(id) is not record}
        changed = {id for id in changed if known.get(id) != terms[id]} | (
            known.keys() - terms.keys()
        )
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
        self._cover(touched, -1)
        self.terms = dict(terms)
        if {(id, record.score) for id, record in before} != {
            (id, record.score) for id, record in now
        }:
            self.ranking = sorted(terms, key=lambda id: (-terms[id].score, id))
        is_same = (
            len(touched) == len(before) == len(now) == 1 and before[0][1].forms == now[0][1].forms
        )
        if touched and not is_same:
            self._find([id for id in touched if id in terms])
        self._cover(touched, 1)
        self.unmentioned -= touched
        for id in touched & terms.keys():
            if terms[id].state == "open" and terms[id].score and not len(self.mentions(id).start):
                self.unmentioned.add(id)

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
        """In the order of the exported vocabulary, so that it tags the same."""
        terms = self.terms
        ids.sort(key=lambda id: (terms[id].state != "accepted", -terms[id].score, id))
        firsts = np.cumsum([0, *(len(terms[id].forms) for id in ids)])
        found = self._text.mentions([form for id in ids for form in terms[id].forms])
        found = found.where(stable_order(found.number))
        bounds = np.searchsorted(found.number, firsts).tolist()
        for index, id in enumerate(ids):
            number, start, stop = (column[bounds[index] : bounds[index + 1]] for column in found)
            self._mentions[id] = Mentions(number - int(firsts[index]), start, stop)

    def _cover(self, ids: Iterable[int], step: int) -> None:
        for id in ids:
            if id in self.terms and self.terms[id].state == "accepted":
                np.add.at(self.covering, _tokens(self.mentions(id)), np.int16(step))
                self.retagged[self._text.document[self.mentions(id).start]] = self.updates


def _tokens(mentions: Mentions) -> Ints:
    sizes = mentions.stop - mentions.start
    return np.repeat(mentions.stop - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
