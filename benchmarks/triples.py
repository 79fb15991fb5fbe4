"""Links from problems and actions to items, given the right terms: python benchmarks/triples.py"""

import sys
from collections.abc import Sequence
from pathlib import Path

from commands import print_header, print_row

from keyspan.workbench.triples.clauses import LinkModel, bundled_model
from keyspan.workbench.triples.records import find_triples

sys.path.append(str(Path(__file__).parents[1] / "scripts"))
from build_linker import Order, labelled_terms, orders

Link = tuple[int, str, str]  # an order's number, a problem or an action, and its item


def found_links(given: Sequence[Order], model: LinkModel) -> set[Link]:
    text, terms, names = labelled_terms(given)
    triples = zip(*find_triples(text, terms, names, model), strict=True)
    return {
        (int(order), names[event - 1], names[item - 1])
        for order, item, *events in triples
        for event in events
        if item and event
    }


def labelled_links(given: Sequence[Order]) -> set[Link]:
    return {(number, *link) for number, order in enumerate(given) for link in order.links}


def scores(found: set[Link], labelled: set[Link]) -> tuple[float, float, float]:
    """Return precision, recall and F1, in percent."""
    right = 100 * len(found & labelled)
    return right / len(found), right / len(labelled), 2 * right / (len(found) + len(labelled))


if __name__ == "__main__":
    odd = orders()[1::2]
    found, labelled = found_links(odd, bundled_model()), labelled_links(odd)
    with_an_item = {link[:2] for link in labelled}
    print_header("MaintIE's odd lines", "precision", "recall", "F1")
    for name, own in {
        "all problems and actions": found,
        "those that MaintIE gives an item": {link for link in found if link[:2] in with_an_item},
    }.items():
        print_row(name, *(f"{score:.1f}" for score in scores(own, labelled)))
