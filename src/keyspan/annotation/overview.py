"""Which tags are frequent, which occur together, and how they spread over a column."""

from typing import Any

import numpy as np
from scipy import sparse

from keyspan.annotation.project import Project
from keyspan.arrays import Array

_TOP = 12
_MOST_GROUPS = 40


class Overview:
    """Every figure counts documents, or sums their column `amount`."""

    def __init__(self, project: Project, amount: str = "") -> None:
        self._project, self._tagging = project, project.tagging
        count = len(project.store.documents)
        self._weights = project.columns.amount(amount) if amount else np.ones(count)
        self._totals = self._weights @ self._tagging.matrix

    def frequent(self) -> list[dict[str, Any]]:
        tops = ((kind, self._top(kind)) for kind in (*self._project.store.settings.types, None))
        return [
            {"type": kind, "tags": self._names(top), "values": self._totals[top].tolist()}
            for kind, top in tops
            if len(top)
        ]

    def together(self, down: str | None, across: str | None) -> dict[str, Any]:
        rows = self._top(down)
        return self._crossed(self._names(rows), self._tagging.matrix[:, rows], across)

    def grouped(self, column: str, across: str | None) -> dict[str, Any]:
        """Months and years all come in order; of other groups, the largest."""
        groups = self._project.columns.grouping(column)
        totals = np.bincount(groups.of_document, self._weights, len(groups.names))
        rows = np.arange(len(totals))
        if not groups.in_time:
            rows = np.argsort(-totals, kind="stable")[:_MOST_GROUPS]
        count = len(self._weights)
        members = sparse.csc_array((np.ones(count), (np.arange(count), groups.of_document)))
        table = self._crossed([groups.names[row] for row in rows], members[:, rows], across)
        return table | {"totals": totals[rows].tolist(), "groups": len(totals)}

    def _crossed(
        self, names: list[str], members: sparse.sparray, across: str | None
    ) -> dict[str, Any]:
        top = self._top(across)
        values = members.T @ (self._tagging.matrix[:, top] * self._weights[:, None])
        return {"rows": names, "columns": self._names(top), "values": values.toarray().tolist()}

    def _top(self, kind: str | None) -> Array:
        typed = np.array([tag.type == kind for tag in self._tagging.tags], bool)
        tags = np.flatnonzero(typed & (self._totals != 0))
        return tags[np.argsort(-self._totals[tags], kind="stable")[:_TOP]]

    def _names(self, tags: Array) -> list[str]:
        return [self._tagging.tags[tag].name for tag in tags]
