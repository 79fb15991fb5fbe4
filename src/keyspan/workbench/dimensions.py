"""The ways to divide the documents: by the tags of a type, by triples, or by a column."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from keyspan.arrays import Bools, Ints, distinct
from keyspan.readers.entry import ROLES
from keyspan.workbench.columns import Columns, Groups
from keyspan.workbench.records import Settings
from keyspan.workbench.search import needles, searchable
from keyspan.workbench.tagging import Tagging
from keyspan.workbench.triples import Triples

TAGS, TRIPLES, DENIED = "tags", "triples", "denied tags"


@dataclass(frozen=True)
class Dimension:
    """A value has a name in each of `parts`: a triple has three."""

    parts: Mapping[
        str, tuple[Sequence[str], Ints]
    ]  # by header: names, and which one each value has
    document: Ints  # sorted, with an item for each value that a document has
    value: Ints
    documents: int
    in_time: bool = False

    def __len__(self) -> int:
        return len(next(iter(self.parts.values()))[1])

    @cached_property
    def members(self) -> sparse.csr_array:
        """Shape (documents, values)."""
        bounds = np.append(0, np.cumsum(np.bincount(self.document, minlength=self.documents)))
        cells = (np.ones(len(self.value)), self.value, bounds)
        return sparse.csr_array(cells, (self.documents, len(self)))

    def names(self, value: int) -> list[str]:
        return [names[which[value]] for names, which in self.parts.values()]

    def having(self, wanted: Sequence[str]) -> Bools:
        """The documents with the value of these names. Fewer names leave the other parts open."""
        fits = np.ones(len(self), bool)
        for name, (names, which) in zip(wanted, self.parts.values(), strict=False):
            fits &= np.array([other == name for other in names], bool)[which]
        found = np.zeros(self.documents, bool)
        found[self.document[fits[self.value]]] = True
        return found

    def matching(self, search: str) -> Bools:
        fits = np.ones(len(self), bool)
        for needle in needles(search):
            fits &= np.logical_or.reduce(
                [
                    np.array([needle in searchable(name) for name in names], bool)[which]
                    for names, which in self.parts.values()
                ]
            )
        return fits


def dimensions(
    settings: Settings,
    columns: Columns,
    count: int,
    tagging: Callable[[], Tagging],
    triples: Callable[[], Triples],
) -> dict[str, Callable[[], Dimension]]:
    """How to make each, by its name."""

    def of_type(name: str) -> Callable[[], Dimension]:
        return lambda: _of_type(tagging(), name, count)

    def of_column(name: str, groups: Groups) -> Callable[[], Dimension]:
        parts = {name: (groups.names, np.arange(len(groups.names)))}
        return lambda: Dimension(parts, np.arange(count), groups.of_document, count, groups.in_time)

    found = {name: of_type(name) for name in settings.types}
    found[TAGS] = lambda: _of_tags(tagging(), tagging().counted, count)
    found[TRIPLES] = lambda: _of_triples(tagging(), triples(), count)
    found[DENIED] = lambda: _of_tags(tagging(), tagging().denied, count)
    for name, groups in columns.groups.items():
        name = f"{name} (column)" if name in found else name
        found[name] = of_column(name, groups)
    return found


def _of_type(tagging: Tagging, name: str, count: int) -> Dimension:
    document, tag = tagging.counted
    typed = np.array([tag.type == name for tag in tagging.tags], bool)
    rows, names = np.flatnonzero(typed[tag]), [tag.name for tag in tagging.tags]
    value = (np.cumsum(typed) - 1)[tag[rows]]
    return Dimension({name: (names, np.flatnonzero(typed))}, document[rows], value, count)


def _of_tags(tagging: Tagging, pairs: tuple[Ints, Ints], count: int) -> Dimension:
    each = np.arange(len(tagging.tags))
    names, types = [tag.name for tag in tagging.tags], [tag.type or "" for tag in tagging.tags]
    return Dimension({"tag": (names, each), "type": (types, each)}, *pairs, count)


def _of_triples(tagging: Tagging, triples: Triples, count: int) -> Dimension:
    names = ["", *(tag.name for tag in tagging.tags)]
    document, *tags = triples
    one_of, value = distinct((tags[0] * len(names) + tags[1]) * len(names) + tags[2])
    parts = {role: (names, own[one_of]) for role, own in zip(ROLES, tags, strict=True)}
    return Dimension(parts, document, value, count)
