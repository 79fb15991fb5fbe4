"""Results as a table with a row for each keyphrase."""

from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, Literal

from keyspan.document import Keyphrase
from keyspan.errors import OptionError
from keyspan.writers import Results

COLUMNS = {
    **{"id": str, "rank": int, "phrase": str, "score": float, "present": bool, "selected": bool},
    **{"mentions": int, "field": str, "start": int, "end": int, "variants": str, "lemma": str},
    **{"label": str, "type": str, "uri": str, "negated": bool},
}
_IN_PANDAS = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}


def to_frame(results: Results, library: Literal["pandas", "polars"] = "pandas") -> Any:
    """Make a frame of results, with a row for each keyphrase.

    Args:
        results: Documents with their keyphrases, as from `Model.pipe`.
        library: "pandas" or "polars".

    Returns:
        The frame. A document with no phrase keeps one row, which has only its id. `field`,
        `start` and `end` are of a phrase's first mention.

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
    rows = [row for document, found in results for row in rows_of(document.id, found)]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(COLUMNS)}
    if library == "polars":
        return frames.DataFrame(columns, schema=COLUMNS)
    kinds = {name: _IN_PANDAS[kind] for name, kind in COLUMNS.items()}
    return frames.DataFrame({name: frames.array(columns[name], kinds[name]) for name in COLUMNS})


def rows_of(name: str, keyphrases: list[Keyphrase]) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for rank, one in enumerate(keyphrases, 1):
        first = attrgetter("field", "start", "end")(one.spans[0]) if one.spans else (None,) * 3
        found = one.phrase, one.score, one.present, one.selected, len(one.spans), *first
        names = "; ".join(one.variants) or None, one.lemma, one.label, one.type, one.uri
        rows.append((name, rank, *found, *names, one.negated))
    return rows or [(name, *(None,) * (len(COLUMNS) - 1))]
