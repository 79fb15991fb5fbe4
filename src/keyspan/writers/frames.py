"""Results as a table with a row for each keyphrase."""

from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, Literal

from keyspan.document import Document, Keyphrase
from keyspan.errors import OptionError, warn
from keyspan.writers import Layout, Results, reasons

COLUMNS = {
    **{"id": str, "rank": int, "phrase": str, "score": float, "present": bool, "selected": bool},
    **{"mentions": int, "field": str, "start": int, "end": int, "variants": str, "lemma": str},
    **{"label": str, "type": str, "uri": str, "negated": bool},
}
_IN_PANDAS = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}


def to_frame(
    results: Results,
    library: Literal["pandas", "polars"] = "pandas",
    *,
    include_text: bool = False,
    keep_fields: bool = False,
) -> Any:
    """Make a frame of results, with a row for each keyphrase.

    Args:
        results: Documents with their keyphrases, as from `Model.pipe`.
        library: "pandas" or "polars".
        include_text: Whether to add each document's title and text.
        keep_fields: Whether to add the input's own columns.

    Returns:
        The frame. A document with no phrase keeps one row, which has only its id. `field`,
        `start` and `end` are of a phrase's first mention. If the documents came from a pandas
        frame, the rows have its index, so `frame.join` puts them beside their documents.

    Raises:
        OptionError: The library is unknown, or is not installed.

    Example:
        >>> frame = keyspan.to_frame(keyspan.load().pipe(["Replace the hydraulic pump."], k=1))
        >>> frame[["id", "phrase", "start"]].values.tolist()
        [['1', 'hydraulic pump', 12]]
    """
    if library not in ("pandas", "polars") or not find_spec(library):
        raise OptionError(f"Cannot make a frame with {library!r}. Install pandas or polars.")
    frames = import_module(library)
    pairs = list(results)
    layout = Layout(include_text, keep_fields)
    rows = [row for document, found in pairs for row in rows_of(document.id, found)]
    columns = {name: [row[place] for row in rows] for place, name in enumerate(COLUMNS)}
    of_row = [document for document, found in pairs for _ in range(len(found) or 1)]
    others = _input_columns(of_row, layout)
    if any(keyphrase.why for _, found in pairs for keyphrase in found):
        others["why"] = [why for _, found in pairs for why in [*map(reasons, found)] or [""]]
    if library == "polars":
        kinds = COLUMNS | dict.fromkeys(others)
        return frames.DataFrame(columns | others, schema=kinds, strict=False)
    arrays = {name: frames.array(columns[name], _IN_PANDAS[kind]) for name, kind in COLUMNS.items()}
    frame = frames.DataFrame(arrays | others)
    labels = [document.frame_index for document in of_row if document.frame_index]
    if labels and len(labels) == len(of_row):
        values, levels = [label for label, _ in labels], labels[0][1]
        is_multiple = len(levels) > 1
        frame.index = (frames.MultiIndex.from_tuples if is_multiple else frames.Index)(values)
        frame.index.names = levels
        if len(set(values)) < len(pairs):
            warn("The frame's index repeats, so a join on it mixes rows. Call reset_index() first.")
    return frame


def _input_columns(documents: list[Document], layout: Layout) -> dict[str, list[object]]:
    """Return the columns that come from the input, under names that are not already ours."""
    cells = list(map(layout.columns, documents))
    names = dict.fromkeys(name for row in cells for name in row if name != "id")
    return {
        f"input_{name}" if name in (*COLUMNS, "why") else name: [row.get(name) for row in cells]
        for name in names
    }


def rows_of(name: str, keyphrases: list[Keyphrase]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for rank, keyphrase in enumerate(keyphrases, 1):
        first = (
            attrgetter("field", "start", "end")(keyphrase.spans[0])
            if keyphrase.spans
            else (None,) * 3
        )
        found = (
            keyphrase.phrase,
            keyphrase.score,
            keyphrase.present,
            keyphrase.selected,
            len(keyphrase.spans),
            *first,
        )
        names = (
            "; ".join(keyphrase.variants) or None,
            keyphrase.lemma,
            keyphrase.label,
            keyphrase.type,
            keyphrase.uri,
        )
        rows.append((name, rank, *found, *names, keyphrase.negated))
    return rows or [(name, *(None,) * (len(COLUMNS) - 1))]
