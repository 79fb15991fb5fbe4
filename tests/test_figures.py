"""Every figure of the workbench, its exports and `extract`, against an independent count."""

import csv
import io
import re
from random import Random

import pytest
from conftest import json_lines, run
from plain_count import Term, tags_of, totals, words_of
from servers import started

ITEMS = ["pump", "hose", "boom", "oil", "grease", "line", "seal"]
PROBLEMS = ["leak", "crack", "corrosion"]
ACTIONS = ["replace", "inspect"]
PHRASES = {
    "grease line": "Item",
    "pump hose": "Item",
    "boom pump hose": "Item",
    "hose seal": "Item",
    "oil leak": "Problem Item",
    "boom crack": "Problem",
    "inspect seal": None,
}
TYPES = ["Problem", "Item", "Solution", "Problem Item"]


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def as_csv(rows):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue()


def random_order(random, number):
    def clause():
        if random.random() < 0.15:
            return f"no {random.choice(['leaks', 'cracks', 'corrosion'])}"
        parts = random.choices([*ITEMS, *PHRASES, *PROBLEMS, *ACTIONS, "urgent"], k=3)
        return " ".join(parts)

    text = ". ".join(clause() for _ in range(random.randint(1, 3)))
    return {
        "WO": f"W{number:04}",
        "Date": f"2024-{random.randint(1, 9):02}-15",
        "Asset": random.choice("ABC"),
        "Description": random.choice([text, text.upper()]),
        "Cost": f"{random.randint(0, 99999) / 100:.2f}",
    }


def random_terms(random):
    typed = {
        **dict.fromkeys(ITEMS, "Item"),
        **dict.fromkeys(PROBLEMS, "Problem"),
        **dict.fromkeys(ACTIONS, "Solution"),
        **PHRASES,
    }
    names = [*PROBLEMS, *random.sample(sorted(typed.keys() - PROBLEMS), 12)]
    return [Term(name, typed[name], (name, f"{name}s")) for name in names]


def check_figures(server, orders, terms, save):
    tagged = {order["WO"]: tags_of(order["Description"], terms) for order in orders}

    def names(order, kind, part=0):
        return [term.name for term in tagged[order["WO"]][part] if kind in (term.type, "any")]

    status = server.look("status")
    words = [word for order in orders for word in words_of(order["Description"])]
    assert status["documents"] == len(orders)
    assert status["coverage"] == pytest.approx(
        {
            "documents": sum(bool(own[0]) for own in tagged.values()) / len(orders),
            "words": sum(len(own[2]) for own in tagged.values())
            / sum(word not in ("no", ".") for word in words),
        }
    )
    having = totals(orders, lambda order: names(order, "any"))
    for term in terms:
        row = server.term(term.name)
        pane = server.look(f"terms/{row['id']}")
        assert row["documents"] == pane["documents"] == having.get(term.name, 0), term
    for kind in TYPES:
        for amount in (None, "Cost"):
            expected = totals(orders, lambda order, kind=kind: names(order, kind), amount)
            assert server.totals(kind, amount=amount or "") == pytest.approx(expected)
    cells = totals(
        orders,
        lambda order: [(a, b) for a in names(order, "Item") for b in names(order, "Problem")],
        "Cost",
    )
    exported = rows_of(server.exported("pivot", rows="Item", columns="Problem", amount="Cost"))
    found = {(row["Item"], name): float(row[name]) for row in exported for name in [*row][2:]}
    assert {key: value for key, value in found.items() if value} == pytest.approx(cells)
    months = totals(orders, lambda order: [order["Date"][:7]], "Cost")
    assert server.totals("Date (month)", amount="Cost") == pytest.approx(months)
    assert server.pivot("tags")["denying"] == sum(bool(own[1]) for own in tagged.values())

    table = {row["WO"]: row for row in rows_of(server.exported("table"))}
    assert table.keys() == tagged.keys()
    for order in orders:
        row = table[order["WO"]]
        assert (float(row["Cost"]), row["Date"]) == (float(order["Cost"]), order["Date"])
        for kind in TYPES:
            assert set(filter(None, row[kind].split("; "))) == set(names(order, kind))
        assert set(filter(None, row["Denied"].split("; "))) == set(names(order, "any", 1))
    source = save("orders.csv", as_csv(orders))
    for options in exported_vocabularies(server, save):
        assert extracted(source, *options) == [set(names(order, "any")) for order in orders]


def exported_vocabularies(server, save):
    yield "--vocabulary", save("all.csv", server.exported("vocabulary"))
    yield "--vocabulary", save("all.ttl", server.exported("skos"))
    words, phrases = (
        save(f"{part}.csv", server.exported("vocabulary", part=part))
        for part in ("words", "phrases")
    )
    yield "--vocabulary", words, "--vocabulary", phrases


def extracted(*arguments):
    return [
        {keyphrase["label"] for keyphrase in line["keyphrases"] if not keyphrase.get("negated")}
        for line in json_lines(run("extract", *arguments).stdout)
    ]


def tags_in_table(server):
    rows = rows_of(server.exported("table"))
    kinds = [*server.look("status")["settings"]["types"], "Untyped"]
    return [{tag for kind in kinds for tag in row.get(kind, "").split("; ") if tag} for row in rows]


@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_project(seed, tmp_path, save):
    random = Random(seed)
    orders, terms = [random_order(random, number) for number in range(150)], random_terms(random)
    with started("annotate", tmp_path / "project", save("first.csv", as_csv(orders))) as server:
        types = [{"was": name, "name": name} for name in TYPES]
        server.ask("PUT", "/api/types", {"version": 0, "types": types})
        for term in terms:
            server.ask("POST", "/api/terms", {"phrase": term.name})
            server.decide(term.name, term.type, name=term.name)
            server.totals("tags")  # so that each step builds on the last
        server.decide(terms.pop().name, state="rejected")

        updated = [order | {"Cost": "1.50"} for order in orders[:10]]
        added = [random_order(random, number) for number in range(150, 170)]
        later = [
            {name.upper(): cell for name, cell in order.items()}
            | {"COST": order["Cost"].replace(".", ",")}
            for order in [*updated, *orders[10:20], *added]
        ]
        server.upload("later.csv", as_csv(later))
        orders = [*updated, *orders[10:], *added]
        for number in sorted(random.sample(range(len(orders)), 9), reverse=True):
            server.ask("PUT", f"/api/documents/{number}/removed", {"removed": True})
            del orders[number]
        check_figures(server, orders, terms, save)


@pytest.fixture(scope="module")
def excavators(data, tmp_path_factory):
    folder = data / "maintenance"
    files = [f"--vocabulary={folder}/nestor-vocab-{size}.csv" for size in ("1g", "2g")]
    project = tmp_path_factory.mktemp("excavators") / "project"
    with started("annotate", project, folder / "excavators.csv", *files) as server:
        server.source = folder / "excavators.csv"
        yield server


def test_nestors_phrases_hide_no_fault_of_the_excavators(excavators):
    orders = rows_of(excavators.source.read_bytes())
    vocabulary = rows_of(excavators.exported("vocabulary"))

    def having(name):
        forms = [row["tokens"] for row in vocabulary if row["alias"] == name]
        pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, forms))})\b", re.IGNORECASE)
        return [order for order in orders if pattern.search(order["OriginalShorttext"])]

    leaks = having("leak")
    assert excavators.totals("Problem")["leak"] == len(leaks) > 740
    assert excavators.totals("Problem", amount="Cost")["leak"] == pytest.approx(
        sum(float(order["Cost"]) for order in leaks)
    )
    by_asset = excavators.totals("Asset", where=[["Problem", "leak"]])
    assert by_asset == totals(leaks, lambda order: [order["Asset"]])
    tagged = sum(map(bool, tags_in_table(excavators)))
    assert excavators.look("status")["coverage"]["documents"] == tagged / len(orders)


def test_every_vocabulary_tags_the_excavators_as_the_workbench_does(excavators, save):
    expected = tags_in_table(excavators)
    for options in exported_vocabularies(excavators, save):
        assert extracted(excavators.source, *options) == expected


def test_an_export_carries_roles_ties_and_exceptions(tmp_path, save):
    log = save(
        "log.csv",
        "Found,Done\nno shim in boom cyl,shim cracked\nleaked boom cylinder,leak sealed\n"
        "cylinder leak,no weeping\nleaked cyl,shims fitted\n",
    )
    columns = ("--text-field", "Found", "--text-field", "Done")
    with started("annotate", tmp_path / "project", log, *columns) as server:
        types = [
            {"name": "Bit", "role": "item"},
            {"name": "Snag", "role": "problem", "column": "Found"},
        ]
        server.ask("PUT", "/api/types", {"version": 0, "types": types, "longest": False})
        server.accept(Bit="shim, boom cylinder")
        server.decide("cylinder", "Bit", without=["cyl"])
        server.decide("leak", "Snag", name="loss", without=["leaked"])
        server.ask("POST", "/api/terms", {"phrase": "cyl"})
        server.decide("cyl", "Bit", name="Cylinder")
        expected = tags_in_table(server)
        assert expected[1:3] == [{"boom cylinder", "cylinder"}, {"cylinder", "loss"}]
        for options in exported_vocabularies(server, save):
            assert extracted(log, *columns, *options) == expected


def test_the_phrases_are_also_listed_as_nestor_sees_them(tmp_path, save):
    with started("annotate", tmp_path / "project", save("a.txt", "HYD HOSE O-RING")) as server:
        server.accept(Item="hyd, hyd hose, o-ring")
        server.decide("hyd", "Item", name="hydraulic")
        rows = rows_of(server.exported("vocabulary", part="phrases"))
    aliases = {row["tokens"]: row["alias"] for row in rows}
    assert (aliases["hydraulic hose"], aliases["o ring"]) == ("hyd hose", "o-ring")
