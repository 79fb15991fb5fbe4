"""The corpus as the accepted terms tag it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyspan.arrays import Bools, Ints, distinct_pairs, stable_order
from keyspan.document import Span
from keyspan.pipeline.counting import Counting, TermType, Verdict, role_by_name
from keyspan.readers.entry import ROLES
from keyspan.text.folding import fold
from keyspan.text.mentions import Mentions
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.records import Settings
from keyspan.workbench.term_index import TermIndex

TagKey = tuple[str, str | None]

_UNDECIDED = Counting([TermType()])


class Tag(NamedTuple):
    name: str
    type: str | None

    @property
    def key(self) -> TagKey:
        """What "Bucket" and "bucket" share, so that they are one tag."""
        return fold(self.name), self.type


def term_type(name: str | None, settings: Settings) -> TermType:
    """Return how a type counts. Its role is its part in a triple, or else what its name tells."""
    if name is None:
        return TermType()
    role = dict(zip(settings.roles, ROLES, strict=True)).get(name) or role_by_name(name)
    return TermType(name, role, settings.tied.get(name), not settings.longest)


class Tagging:
    """Every figure about terms comes from here. Its mentions are numbered by their tag."""

    def __init__(
        self, text: Concordance, index: TermIndex, settings: Settings, present: Bools
    ) -> None:
        self.text, self._index, self._present = text, index, present
        self.tags: list[Tag] = []
        self._numbers: dict[TagKey, int] = {}
        terms = {id: index.terms[id] for id in sorted(index.accepted, key=index.rank)}
        self._tag_of = {id: self._number(Tag(term.name, term.type)) for id, term in terms.items()}

        found = [index.mentions(id) for id in (0, *terms)]  # no term has the id 0
        sizes = [len(mentions.start) for mentions in found[1:]]
        self._first_of = dict(zip(terms, np.cumsum([0, *sizes]).tolist(), strict=False))
        self._every = Mentions(
            np.repeat(np.array(list(self._tag_of.values()), np.intp), sizes),
            # NumPy would widen narrower indexes anew for each look-up.
            np.concatenate([mentions.start for mentions in found], dtype=np.intp),
            np.concatenate([mentions.stop for mentions in found], dtype=np.intp),
        )
        types = {name: term_type(name, settings) for name in {tag.type for tag in self.tags}}
        counting = Counting([types[tag.type] for tag in self.tags])
        self.problem_type = counting.problem_type
        self._verdicts = self._of_present(
            self._every, counting.verdicts(self._every, text.denials, text.in_column)
        )
        failing = np.flatnonzero(self._verdicts == Verdict.FAILING)
        tags, place = np.unique(self._every.number[failing], return_inverse=True)
        problems = [Tag(f"not {self.tags[tag].name}", self.problem_type) for tag in tags]
        self._every.number[failing] = np.array(list(map(self._number, problems)), int)[place]

    def tag_of(self, id: int) -> Tag:
        """Return the tag of an accepted term."""
        return self.tags[self._tag_of[id]]

    def verdicts(self, id: int) -> Ints:
        """Return the `Verdict` on each mention of a term. One that is not accepted has no type."""
        mentions = self._index.mentions(id)
        if id in self._first_of:
            return self._verdicts[self._first_of[id] :][: len(mentions.start)]
        untyped = mentions._replace(number=np.zeros_like(mentions.number))
        return self._of_present(mentions, _UNDECIDED.verdicts(untyped, self.text.denials))

    @cached_property
    def stated(self) -> Mentions:
        """The mentions that count."""
        return self._every.where(self._verdicts <= Verdict.FAILING)

    @cached_property
    def counted(self) -> tuple[Ints, Ints]:
        """Each document and tag that the figures count, in order of document."""
        return self._pairs(self.stated)

    @cached_property
    def denied(self) -> tuple[Ints, Ints]:
        """Likewise, those that a document denies."""
        return self._pairs(self._every.where(self._verdicts == Verdict.DENIED))

    @cached_property
    def coverage(self) -> dict[str, float]:
        """The shares of the content words that lie in a tag, and of the documents with one."""
        text, (_, start, stop) = self.text, self.stated
        is_tagged = np.zeros(len(self._present), bool)
        is_tagged[text.document.take(start)] = True
        is_covered = np.zeros(len(text.document), bool)
        while len(start):
            is_covered[start] = True
            goes_on = np.flatnonzero(start + 1 < stop)
            start, stop = start[goes_on] + 1, stop[goes_on]
        words = int(text.content_words[: len(self._present)] @ self._present)
        return {
            "words": int(np.count_nonzero(is_covered & text.content)) / max(words, 1),
            "documents": int(is_tagged.sum()) / max(int(self._present.sum()), 1),
        }

    def spans(self, number: int | None = None) -> Iterator[tuple[int, Span, Tag]]:
        """Yield the longest of the mentions that overlap, in one document or in all."""
        found = self.stated
        if number is not None:
            first, end = np.searchsorted(
                self.text.document, np.array([number, number + 1], np.int32)
            )
            found = found.where((found.start >= first) & (found.start < end))
        found = found.longest()
        found = found.where(stable_order(found.start))
        for tag, start, stop in zip(*(column.tolist() for column in found), strict=True):
            yield int(self.text.document[start]), self.text.span(start, stop), self.tags[tag]

    def _number(self, tag: Tag) -> int:
        number = self._numbers.setdefault(tag.key, len(self.tags))
        if number == len(self.tags):
            self.tags.append(tag)
        return number

    def _of_present(self, mentions: Mentions, verdicts: Ints) -> Ints:
        if not self._present.all():
            verdicts[~self._present.take(self.text.document.take(mentions.start))] = (
                Verdict.ELSEWHERE
            )
        return verdicts

    def _pairs(self, mentions: Mentions) -> tuple[Ints, Ints]:
        return distinct_pairs(self.text.document.take(mentions.start), mentions.number)
