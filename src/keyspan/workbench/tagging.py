"""The corpus as the accepted terms tag it."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.document import Span
from keyspan.pipeline.denial import role_of_type
from keyspan.text.mentions import Mentions
from keyspan.text.negation import TermRole, is_failing_function
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.records import Settings, TermRecord
from keyspan.workbench.term_index import TermIndex


class Tag(NamedTuple):
    name: str
    type: str | None


class Tagging:
    """Mentions are numbered by their tag."""

    def __init__(
        self, text: Concordance, index: TermIndex, settings: Settings, present: Bools
    ) -> None:
        numbers: dict[Tag, int] = {}
        found, tags = [index.mentions(0)], [0]
        for id in index.ranking:
            if (term := index.terms[id]).state == "accepted":
                own = index.mentions(id)
                column = text.in_column.get(settings.tied.get(term.type or "", ""))
                own = own if column is None else own.where(column[own.start])
                for name, mentions in _by_tag(term, own, text, settings):
                    found.append(mentions)
                    tags.append(numbers.setdefault(name, len(numbers)))
        tag = np.repeat(np.array(tags, np.int32), [len(mentions.start) for mentions in found])
        every = Mentions(
            tag, *(np.concatenate([mentions[column] for mentions in found]) for column in (1, 2))
        )
        self.text, self.tags, self._settings = text, list(numbers), settings
        self._roles = np.array([role_of(name.type, settings) for name in self.tags], np.int8)
        self._every = every if present.all() else every.where(present[text.document[every.start]])

    @cached_property
    def longest(self) -> Mentions:
        """Those that no longer one overlaps and that the text does not deny, in reading order."""
        found = self._stated(self._longest)
        at_token = np.zeros(len(self.text.document), np.int32)  # each starts at a token of its own
        at_token[found.start] = np.arange(1, len(found.start) + 1, dtype=np.int32)
        return found.where(at_token.take(np.flatnonzero(at_token > 0)) - 1)

    @cached_property
    def counted(self) -> tuple[Ints, Ints]:
        """Each document and tag that the figures count, in order of document."""
        return self._pairs(self._stated(self._chosen))

    @cached_property
    def denied(self) -> tuple[Ints, Ints]:
        """Likewise, those that a document denies."""
        return self._pairs(self._chosen.where(self._chosen.denied(self.text.denials, self._roles)))

    def spans(self, number: int | None = None) -> Iterator[tuple[int, Span, Tag]]:
        """As `longest`, in one document or all."""
        if number is None:
            found = self.longest
        else:
            first, last = np.searchsorted(
                self.text.document, np.array([number, number + 1], np.int32)
            )
            found = self._every.where((self._every.start >= first) & (self._every.start < last))
            found = self._stated(found.longest())
        for start, stop, tag in sorted(
            zip(*(found[column].tolist() for column in (1, 2, 0)), strict=True)
        ):
            yield int(self.text.document[start]), self.text.span(start, stop), self.tags[tag]

    @cached_property
    def _longest(self) -> Mentions:
        return self._every.longest()

    @property
    def _chosen(self) -> Mentions:
        return self._longest if self._settings.longest else self._every

    def _stated(self, mentions: Mentions) -> Mentions:
        return mentions.where(~mentions.denied(self.text.denials, self._roles))

    def _pairs(self, mentions: Mentions) -> tuple[Ints, Ints]:
        return distinct_pairs(self.text.document[mentions.start], mentions.number)


def role_of(type_name: str | None, settings: Settings) -> TermRole:
    """Return what a type is: by its part in a triple, or else by its name."""
    if type_name is None or type_name not in settings.roles:
        return role_of_type(type_name)
    return TermRole.ITEM if type_name == settings.roles[0] else TermRole.EVENT


def _by_tag(
    term: TermRecord, mentions: Mentions, text: Concordance, settings: Settings
) -> Iterator[tuple[Tag, Mentions]]:
    """Yield a term's tags. An untyped "working" is a problem in "not working"."""
    _, problem_type, _ = settings.roles
    if term.type is None and problem_type:
        fails = is_failing_function(text.denials, mentions.start)
        if fails.any():
            yield Tag(f"not {term.name}", problem_type), mentions.where(fails)
            mentions = mentions.where(~fails)
    yield Tag(term.name, term.type), mentions


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Sorted. Neither may be negative."""
    bits = int(second.max(initial=0)).bit_length()
    pairs = np.sort(first.astype(np.int64) << bits | second)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pairs >> bits, pairs & ((1 << bits) - 1)
