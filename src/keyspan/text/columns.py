"""Which part of a document's text came from which column of its table."""

from collections.abc import Sequence

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.document import Document


def place_of(document: Document, column: str) -> tuple[int, int] | None:
    """Return where a cell starts and ends in the text."""
    cell = document.fields.get(column)
    if not isinstance(cell, str) or not cell.strip():
        return None
    start = f"\n\n{document.text}\n\n".find(f"\n\n{cell}\n\n")
    return (start, start + len(cell)) if start >= 0 else None


def in_column(
    column: str, documents: Sequence[Document], number: Ints, in_title: Bools, start: Ints
) -> Bools:
    """Tell which tokens stand in a column. All do, in a document that lacks it.

    Args:
        number, in_title, start: Each token's document, field and offset.
    """
    places, is_title = [], []
    for document in documents:
        own = next((name for name in document.fields if name.casefold() == column.casefold()), None)
        places.append((place_of(document, own) or (0, 0)) if own else (0, len(document.text)))
        is_title.append(not own or document.fields[own] == document.title)
    first, end = np.array(places, np.int32).reshape(-1, 2)[number].T
    return np.where(in_title, np.array(is_title, bool)[number], (start >= first) & (start < end))
