"""The one tagger: negation, the longest match, columns, and triples."""

import io

import pandas
import pytest
from conftest import json_lines, run
from servers import started

import keyspan

TRIPLES = {
    ("#2 BAFFLE CRACKED", "STOP DRILLED"): {"baffle, cracked, stop drilled"},
    ("BAFFLE CRACKED, INTAKE GASKETS LEAKING", "STOP DRILLED CRACK, REPLACED GASKET"): {
        "baffle, cracked, stop drilled",
        "intake gasket, leaking, replaced",
    },
    ("PUMP LEAKING HOSE CRACKED", ""): {"pump, leaking, ", "hose, cracked, "},
    ("", "REPLACED PUMP AND HOSE. NO LEAKS"): {"pump, , replaced", "hose, , replaced"},
    ("LEAKING PUMP HOSE", "REPLACED"): {"hose, leaking, replaced"},
    ("LEAKING", "REPLACED; LEAK CHECKED GOOD"): {", leaking, replaced"},
    ("INTAKES #2 & 4 LEAKING ON R/H ENGINE", "REMOVED & REPLACED #3 GASKET"): {
        "intake, leaking, removed",
        "intake, leaking, replaced",
        "gasket, , removed",
        "gasket, , replaced",
    },
    ("GASKET ENGINE #2 CRACKED", "REPLACED GASKET, R/H ENGINE"): {"gasket, cracked, replaced"},
    ("PUMP IN BAY", "PUMP LEAKING"): {"pump, leaking, "},
}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("log")
    rows = pandas.DataFrame(list(TRIPLES), columns=["PROBLEM", "ACTION"])
    rows.to_csv(folder / "log.csv", index=False)
    columns = ("--text-field", "PROBLEM", "--text-field", "ACTION")
    with started("annotate", folder / "project", folder / "log.csv", *columns) as server:
        server.accept(
            Item="baffle, intake gasket, intake, gasket, pump, hose, engine",
            Problem="cracked, leaking",
            Solution="stop drilled, replaced, removed",
        )
        server.source = [folder / "log.csv", *columns]
        yield server


def table(server, what):
    return pandas.read_csv(io.BytesIO(server.exported(what)), keep_default_na=False)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("NO LEAKS", {"leak"}),
        ("No oil leaks, cracks or damage on pump", {"oil", "leak", "crack", "damage"}),
        ("NO LEAKS FOUND REPLACED PUMP", {"leak"}),
        ("no signs of leaks at the pump", {"leak"}),
        ("pump not leaking, hose cracked", {"leak"}),
        ("PUMP LEAK CHECKED GOOD", {"leak"}),
        ("pump is free of leaks and hose leak-free", {"leak"}),
        ("checked for leaks, none found", {"leak"}),
        ("no leaks, pump cracked", {"leak"}),
        ("no leak at first. Pump leaks now", set()),
        ("NO 2 PUMP LEAKING", set()),
        ("pump checked good", set()),
        ("pump not only leaks", set()),
        ("pump has no power", set()),
    ],
)
def test_a_term_that_the_text_only_denies_is_negated(text, negated):
    vocabulary = ["leak", "oil", "crack", "damage", "pump", "hose", "no power"]
    found = keyspan.load().extract(text, vocabulary=vocabulary)
    assert found
    assert {keyphrase.label for keyphrase in found if keyphrase.negated} == negated


def test_the_longest_match_can_stand_alone_and_a_stop_word_is_no_stem():
    vocabulary, model = ["intake", "gasket", "intake gasket", "gasket seal", "ins"], keyspan.load()
    text = "INTAKE GASKET SEAL IN BAY"
    assert len(model.extract(text, vocabulary=vocabulary)) == 4
    [only] = model.extract(text, vocabulary=vocabulary, longest=True)
    assert only.label == "intake gasket"


def test_problems_and_actions_are_linked_to_their_items(log):
    found = {record: set() for record in TRIPLES}
    for problem, action, *triple in table(log, "triples").itertuples(index=False):
        found[problem, action].add(", ".join(triple))
    assert found == TRIPLES
    assert log.totals("triples")["baffle, cracked, stop drilled"] == 2


def test_the_command_tags_as_the_workbench_does(log, save):
    vocabulary = save("vocabulary.csv", log.exported("vocabulary"))
    printed = run("extract", *log.source, "--vocabulary", vocabulary).stdout
    for result, (_, row) in zip(json_lines(printed), table(log, "table").iterrows(), strict=True):
        tags = "; ".join(row[["Item", "Problem", "Solution"]]).split("; ")
        stated = {
            keyphrase["label"] for keyphrase in result["keyphrases"] if not keyphrase.get("negated")
        }
        assert stated == set(tags) - {""}
    assert log.totals("Item")["intake"] == 1
    assert table(log, "table")["Denied"][3] == "leaking"


def test_a_type_that_is_tied_to_a_column_counts_only_there(log):
    assert log.totals("Problem")["leaking"] == 6
    types = [{"was": name, "name": name} for name in ("Problem", "Item", "Solution")]
    types[0]["column"] = "PROBLEM"
    log.ask("PUT", "/api/types", {"version": 0, "types": types})
    assert log.totals("Problem")["leaking"] == 5
    log.undo()


def test_a_name_with_a_semicolon_stays_one_tag(log):
    log.decide("baffle", "Item", name="rail; hand")
    assert table(log, "table")["Item"][0] == "rail, hand"
    log.undo()


def test_triples_follow_each_decision(log):
    before = log.totals("triples")
    log.decide("hose", "Item", name="line")
    renamed = {name.replace("hose", "line"): count for name, count in before.items()}
    assert log.totals("triples") == renamed
    log.decide("hose", state="rejected")
    assert log.totals("triples")["pump, leaking, replaced"] == 1
