"""A project through the routes that its page uses."""

import shutil
import sqlite3
from contextlib import closing
from itertools import takewhile
from pathlib import Path

import pytest
from conftest import EXAMPLES, FIXTURES, json_lines, read, run
from servers import started

LOG = EXAMPLES / "plant-log.csv"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with started("annotate", tmp_path_factory.mktemp("plant") / "plant.keyspan", LOG) as server:
        yield server


@pytest.fixture
def plant(running):
    """A project without decisions."""
    earlier = running.look("status")["history"]
    yield running
    for action, summary in takewhile(
        lambda name: name not in earlier, running.look("status")["history"]
    ):
        assert summary
        running.undo({"action": action})
    assert running.look("status")["coverage"] == {"words": 0, "documents": 0}


def holding(*words):
    return [
        document for document in read(LOG) if all(word in document.text.lower() for word in words)
    ]


def test_a_decision_tags_every_spelling_and_undo_takes_it_back(plant):
    before = plant.term("hydraulic")
    assert "hyd" in before["forms"]
    assert before["documents"] == len(holding("hyd"))
    plant.decide("hydraulic", "Item")
    assert plant.look("status")["coverage"]["documents"] == len(holding("hyd")) / 80
    undone = plant.undo()
    assert plant.term("hydraulic") == before
    plant.undo(undone)
    assert plant.term("hydraulic")["type"] == "Item"


def test_a_term_is_shown_in_context_with_each_spelling(plant):
    term = plant.look(f"terms/{plant.term('hydraulic')['id']}")
    assert {line["match"].lower() for line in term["contexts"]} == set(term["forms"])
    for line in term["contexts"]:
        assert line["before"] + line["match"] + line["after"] == read(LOG)[line["document"]].text


def test_a_refused_spelling_becomes_a_term_of_its_own(plant):
    plant.decide("hydraulic", "Item", without=["hyd"])
    assert (plant.term("hyd")["forms"], plant.term("hyd")["state"]) == (["hyd"], "open")


def test_terms_of_one_name_and_type_are_one_tag(plant):
    plant.decide("gearbox", "Item", name="drive")
    plant.decide("chain", "Item", name="drive")
    count = len(holding("gearbox")) + len(holding("chain"))
    assert plant.totals("Item") == {"drive": count}
    assert plant.look(f"terms/{plant.term('chain')['id']}")["merged"] == ["gearbox"]


def test_search_and_filter(plant):
    plant.decide("pump", "Item")
    plant.decide("side", state="rejected")
    for only, name in (("accepted", "pump"), ("type:Item", "pump"), ("rejected", "side")):
        assert [term["name"] for term in plant.rows("terms", only=only)] == [name]
    assert plant.count(search="SEAL leaking") == len(holding("seal", "leak"))
    assert plant.count(where=[["Item", "pump"]], search="water") == 3


def test_search_goes_by_words_and_finds_saved_labels(plant):
    plant.review(5, ["Défaut AI"])
    for search in ("defaut", "ai", "DÉF"):
        assert [row["id"] for row in plant.rows("documents", search=search)] == [5]
    assert plant.count(search="ump") == len(plant.rows("terms", search="ump")) == 0


def test_paging_skips_nothing_that_another_tab_left_undecided(plant):
    first = plant.ask("POST", "/api/terms/list", {"only": "open"})
    assert first["after"]
    following = plant.rows("terms", only="open", row=first["rows"][-1]["id"], side="after")
    for term in (first["rows"][0], first["rows"][-1]):
        plant.decide(term["forms"][0], "Item")
    assert plant.rows("terms", only="open", row=first["rows"][-1]["id"], side="after") == following


@pytest.mark.parametrize("phrase", ["pH probe", "Fußschalter", ".NET", "½ inch hose"])
def test_a_term_is_saved_as_entered(plant, phrase):
    id = plant.ask("POST", "/api/terms", {"phrase": phrase})["id"]
    assert plant.look(f"terms/{id}")["name"] == phrase
    assert plant.ask("POST", "/api/terms", {"phrase": phrase.upper()}) == {"changed": [], "id": id}


def test_a_review_shows_each_of_its_phrases_however_alike(plant):
    plant.review(1, ["decision tree", "decision trees"])
    shown = [shown["phrase"] for shown in plant.look("documents/1")["phrases"] if shown["accepted"]]
    assert shown == ["decision tree", "decision trees"]


def test_a_change_that_is_sent_again_is_made_once(plant):
    assert plant.review(2, ["a"], action="once") == plant.review(2, ["a"], action="once")


def test_types_are_suggested_by_the_model_and_then_by_the_decisions(plant):
    def suggested(form):
        return plant.look(f"terms/{plant.term(form)['id']}")["suggested"]

    assert list(map(suggested, ("pump", "leaking", "replace"))) == ["Item", "Problem", "Solution"]
    types = [{"was": "Item", "name": "Part", "role": "item"}, {"name": "Drive"}]
    plant.ask("PUT", "/api/types", {"version": 0, "types": types})
    plant.accept(Drive="belt")
    added = plant.ask("POST", "/api/terms", {"phrase": "conveyor belt"})
    assert (plant.look(f"terms/{added['id']}")["suggested"], suggested("pump")) == ("Drive", "Part")


def test_undo_never_leaves_a_term_with_a_type_that_is_gone(plant):
    types = [{"was": name, "name": name} for name in ("Problem", "Item", "Solution")]
    added = plant.ask("PUT", "/api/types", {"version": 0, "types": [*types, {"name": "Place"}]})
    plant.decide("side", "Place")
    assert "later change" in plant.undo(added, status=409)["detail"]


def test_types_are_renamed_and_removed_with_their_terms(plant):
    plant.decide("pump", "Item")
    plant.decide("noisy", "Problem")
    types = [{"was": "Item", "name": "Part"}, {"name": "Place"}]
    plant.ask("PUT", "/api/types", {"version": 0, "types": types})
    assert (plant.term("pump")["type"], plant.term("noisy")["type"]) == ("Part", None)
    assert "no type “Item”" in plant.decide("fan", "Item", status=422)["detail"]


def test_the_overview_counts_and_sums(plant):
    plant.decide("pump", "Item")
    plant.decide("noisy", "Problem")
    months = [f"2025-0{month}" for month in range(1, 7)]

    def cost(documents, month=""):
        return sum(
            int(document.fields["cost"])
            for document in documents
            if month in document.fields["date"]
        )

    together = plant.pivot("Item", columns="Problem", amount="cost")
    assert together["cells"] == [[cost(holding("pump", "noisy"))]]
    by_month = plant.pivot("date (month)", columns="Item", amount="cost")
    assert by_month["rows"]["names"] == [[month] for month in months]
    assert by_month["cells"] == [[cost(holding("pump"), month)] for month in months]
    assert "line" in plant.ask("POST", "/api/pivot", {"amount": "line"}, 422)["detail"]


def test_a_table_that_is_cut_says_so_and_keeps_its_largest_cell(plant):
    plant.accept(Item="pump, seal, belt, motor, valve", Problem="noisy, leaking, worn")
    whole = plant.pivot("Item", columns="Problem")
    cut = plant.pivot("Item", columns="Problem", most_rows=2, most_columns=2)
    assert (cut["rows"]["count"], len(cut["rows"]["names"])) == (5, 2)
    assert max(map(max, cut["cells"])) == max(map(max, whole["cells"]))
    for [item], row in zip(whole["rows"]["names"], whole["cells"], strict=True):
        for [problem], cell in zip(whole["columns"]["names"], row, strict=True):
            assert plant.count(where=[["Item", item], ["Problem", problem]]) == cell
    assert list(plant.totals("Item", row_search="val")) == ["valve"]


def test_a_second_tab_is_told_and_overwrites_nothing(plant):
    seen = plant.term("pump")["version"]
    mine = plant.decide("fan", "Item")
    plant.decide("pump", "Item")
    assert "another tab" in plant.decide("pump", "Problem", version=seen, status=409)["detail"]
    plant.review(0, ["first"])
    plant.review(0, ["second"], status=409)
    plant.undo(mine)
    assert (plant.term("fan")["type"], plant.term("pump")["type"]) == (None, "Item")
    phrases = plant.look("documents/0")["phrases"]
    assert [phrase["phrase"] for phrase in phrases if phrase["accepted"]] == ["first"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "terms/999999", None, 404),
        ("GET", f"terms/{10**30}", None, 404),
        ("GET", "terms/x", None, 422),
        ("GET", "documents/-1", None, 404),
        ("POST", "export/everything", {}, 422),
        ("POST", "export/labels", {}, 422),
        ("PUT", "terms/1", {"version": 0, "state": "maybe", "name": "x"}, 422),
        ("PUT", "documents/0", {"version": 0, "keyphrases": "pump"}, 422),
        ("PUT", "types", {"version": 0, "types": [{"name": "A"}, {"name": "A"}]}, 422),
        ("POST", "terms", {"phrase": "…"}, 422),
        ("POST", "reverse", {"of": "nothing"}, 409),
        ("POST", "pivot", {"rows": "nothing"}, 422),
        ("PUT", "types", {"version": 0, "types": [{"name": "A" * 41}]}, 422),
        ("POST", "retrain", None, 422),
    ],
)
def test_a_bad_request_is_explained(plant, method, path, body, status):
    assert plant.ask(method, f"/api/{path}", body, status)["detail"]


def test_other_sites_are_refused(plant):
    for headers in ({"Host": "example.invalid"}, {"Origin": "http://example.invalid"}):
        assert plant.get("/api/status", headers=headers).status_code == 403


def test_confirmed_decisions_survive_a_kill_and_new_documents(tmp_path, save):
    project = tmp_path / "plant.keyspan"
    with started("annotate", project, LOG) as server:
        server.decide("conveyor", "Item", notes="oil-driven")
        server.decide("side", state="rejected")
        server.review(3, ["a label"])
        server.process.kill()
    header, *rows = LOG.read_text().splitlines()
    grown = save("grown.csv", "\n".join([header, "2025-07-01,North,conveyors winch,10", *rows]))
    with started("annotate", project, grown) as server:
        status, term = server.look("status"), server.term("conveyors")
        assert (status["documents"], status["reviewed"]) == (81, 1)
        assert (term["name"], term["type"], term["notes"]) == ("conveyor", "Item", "oil-driven")
        assert server.term("side")["state"] == "rejected"
        assert "a label" in [shown["phrase"] for shown in server.look("documents/3")["phrases"]]


@pytest.mark.slow
@pytest.mark.parametrize("method", ["ranker", "toolkit"])
def test_reviews_retrain_the_suggestions(method, request, tmp_path, work_orders):
    if method == "toolkit":
        request.getfixturevalue("spacy_pipeline")
    source = (EXAMPLES / "labelled-work-orders.csv", LOG)
    with started("annotate", tmp_path / "p.keyspan", *source, "--method", method) as server:
        training = server.trained()
        assert (training["method"], training["learned_from"]) == (method, len(work_orders))
        assert training["error"] == ""
        assert 0 < training["rounds"][0]["score"] <= 100
        number = server.rows("documents", only="open", search="pump seal")[0]["id"]
        phrases = server.look(f"documents/{number}")["phrases"]
        assert any(phrase["score"] for phrase in phrases)
        assert all(phrase["spans"] for phrase in phrases)


def test_merely_accepted_suggestions_draw_no_score(tmp_path):
    with started("annotate", tmp_path / "p.keyspan", LOG) as server:
        for number, document in enumerate(read(LOG)[:6]):
            server.review(number, [document.text.split()[-1]], corrected=False)
        training = server.trained()
        assert (training["learned_from"], training["rounds"]) == (5, [])


def test_a_project_of_format_1_opens_whole(tmp_path):
    project = shutil.copy(FIXTURES / "project-v1.keyspan", tmp_path)
    run("export", project, "table", "-o", tmp_path / "table.csv")
    assert Path(project).read_bytes() == (FIXTURES / "project-v1.keyspan").read_bytes()
    with started("annotate", project) as server:
        status, term = server.look("status"), server.term("hyd")
        assert (status["documents"], status["settings"]["roles"]) == (
            8,
            ["Part", "Problem", "Solution"],
        )
        assert server.exported("table") == (tmp_path / "table.csv").read_bytes()
        update = "id,asset,description\nwo-101,EX-9,SEAL\nwo-102,EX-2,L/H track motor noisy\n"
        preview = server.upload("later.csv", update, preview=True)
        assert (preview["new"], preview["updated"], preview["known"]) == (0, 1, 1)
        assert (term["name"], term["type"], term["notes"]) == ("hydraulic", "Part", "see manual")
        assert server.term("top")["state"] == "rejected"
        assert status["training"]["rounds"][0]["documents"] == 5
        assert server.undo()["changed"][0]["id"] == 4
    run("export", project, "labels", "-o", tmp_path / "labels.jsonl")
    labels = json_lines((tmp_path / "labels.jsonl").read_text())
    assert [label["id"] for label in labels] == ["wo-101", "wo-102", "wo-103", "wo-104"]
    assert labels[0]["keyphrases"] == ["pump seal", "oil leak"]


def test_a_project_of_format_2_opens_whole(tmp_path):
    project = shutil.copy(FIXTURES / "project-v2.keyspan", tmp_path)
    with started("annotate", project) as server:
        status = server.look("status")
        assert (status["documents"], status["reviewed"], len(status["imports"])) == (2, 1, 2)
        assert server.totals("triples", amount="cost") == {"pump, leaking, replaced": 1200.5}
        server.undo()
        assert server.count() == 3


def test_a_newer_project_asks_for_an_upgrade(tmp_path):
    project = shutil.copy(FIXTURES / "project-v1.keyspan", tmp_path)
    with closing(sqlite3.connect(project)) as file:
        file.execute("PRAGMA user_version = 99")
    assert "Upgrade" in run("annotate", project, "--port", 0, status=1).stderr


def test_an_input_given_as_the_project_stays_whole(save):
    table = save("log.csv", LOG.read_bytes())
    assert "log.csv" in run("annotate", table, LOG, "--port", 0, status=1).stderr
    assert table.read_bytes() == LOG.read_bytes()


def test_a_project_of_format_3_opens_whole(tmp_path):
    with started("annotate", shutil.copy(FIXTURES / "project-v3.keyspan", tmp_path)) as server:
        assert (server.count(), server.look("status")["reviewed"]) == (3, 1)
        assert server.totals("triples", amount="Cost") == {"hose, split, ": 25}
        server.undo()  # of the id column, which had made two records one
        assert server.count() == 4
