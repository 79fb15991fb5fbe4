"""Learn to link problems and actions to items, from MaintIE: python scripts/build_linker.py

It learns from the even lines. Each is also respelled as raw logs have it, given a place, and
joined to other lines, since real records hold several statements and MaintIE's hold one.
"""

import gzip
import json
import os
import random
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np

from keyspan import Document
from keyspan.pipeline.scorers.forest import Forest
from keyspan.text.analyser import Analyser
from keyspan.text.negation import TermRole
from keyspan.workbench.concordance import Concordance
from keyspan.workbench.triples import clauses
from keyspan.workbench.triples.clauses import LinkModel, Terms

DATA = Path(os.environ.get("KEYSPAN_DATA", Path(__file__).parents[2] / "shared" / "data"))
ROLES = {
    "PhysicalObject": TermRole.ITEM,
    "Property": TermRole.UNKNOWN,  # such as "pressure" and "crack", which are linked to nothing
    **dict.fromkeys(("State", "Process"), TermRole.PROBLEM),
    "Activity": TermRole.ACTION,
}
RAW = {"number <num>": "#2", "<num> and <num>": "2 & 4", "left hand": "L/H", "right hand": "R/H"}
LEAST_USES = 6  # of a word that the trees may learn about
TREES = 150
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 5,
    "feature_fraction": 0.6,
    "lambda_l2": 3,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


class Order(NamedTuple):
    text: str
    roles: dict[str, TermRole]  # of its terms
    links: set[tuple[str, str]]  # each a problem or an action, and its item
    has_substance: bool = False  # as "oil leak" has, whose place is linked too


def orders() -> list[Order]:
    def lines(name: str) -> list[dict]:
        with gzip.open(DATA / f"maintenance/{name}.jsonl.gz", "rt", encoding="utf-8") as stream:
            return list(map(json.loads, stream))

    found = []
    for order, labels in zip(lines("maintie"), lines("maintie-relations"), strict=True):
        roles = dict(zip(order["keyphrases"], map(ROLES.__getitem__, order["types"]), strict=True))
        links = {
            (head, tail)
            for head, relation, tail in labels["relations"]
            if relation in ("hasPatient", "hasAgent")
            and roles[head] in (TermRole.PROBLEM, TermRole.ACTION)
            and roles[tail] == TermRole.ITEM
        }
        types = dict(zip(order["keyphrases"], order["types"], strict=True))
        has_substance = any(
            (types[head], relation) == ("Process", "hasPatient")
            for head, relation, _ in labels["relations"]
        )
        found.append(Order(order["text"], roles, links, has_substance))
    return found


def plain_text(order: Order) -> str:
    return re.sub(r"<\w+>", "", order.text.replace("<num>", "2")).strip(" -")


def labelled_terms(given: Sequence[Order]) -> tuple[Concordance, Terms, list[str]]:
    """Return the orders' tokens, the terms that each is labelled with, and those terms' names."""
    text = Concordance([Document(plain_text(order)) for order in given], Analyser("en"), [])
    names = sorted({name for order in given for name in order.roles})
    mentions = text.mentions(names)
    places = zip(text.document[mentions.start], mentions.number, strict=True)
    roles = np.array([given[order].roles.get(names[name], 0) for order, name in places], np.int8)
    rows = mentions._replace(number=np.arange(len(roles))).where(roles > 0).longest().number
    return text, Terms(mentions.where(rows), roles[rows], text.layout), names


def augmented(given: Sequence[Order]) -> list[Order]:
    draw, more = random.Random(0), []
    for order in given:
        raw = re.sub("|".join(RAW), lambda match: RAW[match[0]], order.text)
        more += [order._replace(text=raw)] if raw != order.text else []
        if TermRole.UNKNOWN in order.roles.values():  # users give a property either role
            for role in (TermRole.ITEM, TermRole.PROBLEM):
                roles = {name: own or role for name, own in order.roles.items()}
                more.append(order._replace(roles=roles))
        more += _joined(order, draw.choice(given), draw)
        for other in draw.sample(given, 4):
            more += _joined(_bare(order), _bare(other), draw)
        more += _with_a_place(_bare(order), draw.choice(given), draw)
    return [*given, *more]


def _with_a_place(order: Order, other: Order, draw: random.Random) -> list[Order]:
    """Return "hose leaking on R/H engine", which still says that the hose leaks."""
    places = sorted({item for _, item in other.links} - order.roles.keys())
    if len(order.links) != 1 or order.has_substance or not places:
        return []
    text = f"{order.text} {draw.choice(['on', 'on R/H', 'at', 'in'])} {places[0]}"
    return [order._replace(text=text, roles=order.roles | {places[0]: TermRole.ITEM})]


def _bare(order: Order) -> Order:
    """Return an order of one link as only its two terms, as in "hose leaking"."""
    if len(order.links) != 1:
        return order
    [terms] = order.links
    text = " ".join(sorted(terms, key=order.text.find))
    return order._replace(text=text, roles={name: order.roles[name] for name in terms})


def _joined(first: Order, second: Order, draw: random.Random) -> list[Order]:
    if not (first.links and second.links and first.roles.keys().isdisjoint(second.roles)):
        return []
    start, end = plain_text(first), plain_text(second)
    events = tuple(event for event, _ in first.links | second.links)
    # Two items side by side would read as one.
    marks = [" and ", ", "] + [" "] * 2 * (start.endswith(events) or end.startswith(events))
    text = start + draw.choice(marks) + end
    return [Order(text, first.roles | second.roles, first.links | second.links)]


def trained(given: Sequence[Order]) -> LinkModel:
    uses = Counter(word for order in given for word in set(map(clauses.last_word, order.roles)))
    words = np.array(sorted(word for word, count in uses.items() if count >= LEAST_USES))
    examples = augmented(given)
    text, terms, names = labelled_terms(examples)
    event, item = terms.pairs()
    columns = clauses.word_columns(clauses.described(terms, event, item, names, words), words)
    owners = text.document[terms.start[event]]
    pairs = zip(owners, terms.tag[event], terms.tag[item], strict=True)
    is_link = np.array([(names[said], names[of]) in examples[n].links for n, said, of in pairs])
    # MaintIE links some terms only to each other, as in "needs replacing". Those teach nothing.
    rows = np.isin(event, event[is_link])
    table = np.column_stack(list(columns.values())).astype(np.float32)
    booster = lightgbm.train(SETTINGS, lightgbm.Dataset(table[rows], is_link[rows]), TREES)
    return LinkModel(Forest.from_lightgbm(booster.dump_model()["tree_info"], list(columns)), words)


if __name__ == "__main__":
    trained(orders()[::2]).save(clauses.MODEL_FILE)
