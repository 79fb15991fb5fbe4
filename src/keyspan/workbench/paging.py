"""A page of a list, found from one of its rows, so that others' decisions make it skip none."""

from typing import Any, Literal, NamedTuple

import numpy as np

from keyspan.arrays import Bools, Ints

_PAGE = 100


class Place(NamedTuple):
    """The rows `before` or `after` one, or those `around` it and itself, fit or not."""

    row: int | None = None
    side: Literal["around", "before", "after"] = "around"


def page(order: Ints, fits: Bools, place: Place) -> tuple[list[int], dict[str, Any]]:
    """Some ids out of `order`, and what is left out. `fits` has an item for each of `order`."""
    total, found = int(fits.sum()), np.flatnonzero(order == place.row)
    position = int(found[0]) if len(found) else 0
    places = np.flatnonzero(fits | ((order == place.row) & (place.side == "around")))
    middle = int(np.searchsorted(places, position + (place.side == "after" and len(found))))
    first = max(middle - {"around": _PAGE // 2, "before": _PAGE, "after": 0}[place.side], 0)
    last = middle if place.side == "before" else middle + _PAGE
    left_out = {"total": total, "before": first > 0, "after": last < len(places)}
    return order[places[first:last]].tolist(), left_out
