"""A project through the routes that its page uses."""

import shutil
import sqlite3
from contextlib import closing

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
    yield running
    while running.look("status")["undo"]:
        running.undo()
    assert running.look("status")["coverage"] == {"words": 0, "documents": 0}


def holding(*words):
    return [one for one in read(LOG) if all(word in one.text.lower() for word in words)]


def test_a_decision_tags_every_spelling_and_undo_takes_it_back(plant):
    before = plant.term("hydraulic")
    assert "hyd" in before["forms"]
    assert plant.decide("hydraulic", "Item")["documents"] == len(holding("hyd"))
    assert plant.look("status")["coverage"]["documents"] == len(holding("hyd")) / 80
    assert plant.undo() == {"term": before["id"]}
    assert plant.term("hydraulic") == before


def test_a_term_is_shown_in_context_with_each_spelling(plant):
    term = plant.look(f"terms/{plant.term('hydraulic')['id']}")
    assert {line["match"].lower() for line in term["contexts"]} == set(term["forms"])
    for line in term["contexts"]:
        assert line["before"] + line["match"] + line["after"] == read(LOG)[line["document"]].text


def test_a_refused_spelling_becomes_a_term_of_its_own(plant):
    assert "hyd" not in plant.decide("hydraulic", "Item", without=["hyd"])["forms"]
    assert (plant.term("hyd")["forms"], plant.term("hyd")["state"]) == (["hyd"], "open")


def test_terms_of_one_name_and_type_are_one_tag(plant):
    plant.decide("gearbox", "Item", name="drive")
    plant.decide("chain", "Item", name="drive")
    count = len(holding("gearbox")) + len(holding("chain"))
    assert plant.look("overview")["frequent"] == [
        {"type": "Item", "tags": ["drive"], "values": [count]}
    ]


def test_search_and_filter(plant):
    plant.decide("pump", "Item")
    plant.decide("side", state="rejected")
    for only, name in (("accepted", "pump"), ("type:Item", "pump"), ("rejected", "side")):
        assert [term["name"] for term in plant.look("terms", only=only)["terms"]] == [name]
    assert plant.look("documents", search="SEAL leaking")["total"] == len(holding("seal", "leak"))
    assert plant.look("documents", tag="pump", search="water")["total"] == 3


def test_types_are_renamed_and_removed_with_their_terms(plant):
    plant.decide("pump", "Item")
    plant.decide("noisy", "Problem")
    types = [{"was": "Item", "name": "Part"}, {"name": "Place"}]
    plant.ask("PUT", "/api/types", {"version": 0, "types": types})
    assert (plant.term("pump")["type"], plant.term("noisy")["type"]) == ("Part", None)
    assert "no type 'Item'" in plant.decide("fan", "Item", status=422)["detail"]


def test_the_overview_counts_and_sums(plant):
    plant.decide("pump", "Item")
    plant.decide("noisy", "Problem")
    asked = {"down": "Item", "across": "Problem", "column": "date (month)", "of": "Item"}
    figures = plant.look("overview", amount="cost", **asked)
    months = figures["grouped"]["rows"]
    assert months == [f"2025-0{month}" for month in range(1, 7)]

    def cost(documents, month=""):
        return sum(int(one.fields["cost"]) for one in documents if month in one.fields["date"])

    assert figures["together"]["values"] == [[cost(holding("pump", "noisy"))]]
    assert figures["grouped"]["values"] == [[cost(holding("pump"), month)] for month in months]
    assert "line" in plant.look("overview", amount="line", status=422)["detail"]


def test_a_second_tab_is_told_and_overwrites_nothing(plant):
    seen = plant.term("pump")["version"]
    plant.decide("pump", "Item")
    stale = plant.look("status")["undo"]
    assert "another tab" in plant.decide("pump", "Problem", version=seen, status=409)["detail"]
    plant.review(0, ["first"])
    plant.review(0, ["second"], status=409)
    plant.ask("POST", "/api/undo", {"change": stale["change"]}, status=409)
    assert plant.term("pump")["type"] == "Item"
    phrases = plant.look("documents/0")["phrases"]
    assert [one["phrase"] for one in phrases if one["accepted"]] == ["first"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "terms/999999", None, 404),
        ("GET", f"terms/{10**30}", None, 404),
        ("GET", "terms/x", None, 422),
        ("GET", "documents/-1", None, 404),
        ("GET", "export/everything", None, 422),
        ("GET", "export/labels", None, 422),
        ("PUT", "terms/1", {"version": 0, "state": "maybe", "name": "x"}, 422),
        ("PUT", "documents/0", {"version": 0, "keyphrases": "pump"}, 422),
        ("PUT", "types", {"version": 0, "types": [{"name": "A"}, {"name": "A"}]}, 422),
        ("POST", "terms", {"phrase": "…"}, 422),
        ("POST", "undo", {"change": 10**30}, 409),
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
        server.decide("hydraulic", "Item", notes="oil-driven")
        server.decide("side", state="rejected")
        server.review(3, ["a label"])
        server.process.kill()
    header, *rows = LOG.read_text().splitlines()
    grown = save("grown.csv", "\n".join([header, "2025-07-01,North,hydraulics winch,10", *rows]))
    with started("annotate", project, grown) as server:
        status, term = server.look("status"), server.term("hydraulics")
        assert (status["documents"], status["reviewed"]) == (81, 1)
        assert (term["name"], term["type"], term["notes"]) == ("hydraulic", "Item", "oil-driven")
        assert server.term("side")["state"] == "rejected"
        assert "a label" in [one["phrase"] for one in server.look("documents/3")["phrases"]]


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
        number = server.look("documents", only="open", search="pump seal")["documents"][0]["number"]
        assert any(one["score"] for one in server.look(f"documents/{number}")["phrases"])


def test_a_project_of_format_1_opens_whole(tmp_path):
    project = shutil.copy(FIXTURES / "project-v1.keyspan", tmp_path)
    with started("annotate", project) as server:
        status, term = server.look("status"), server.term("hyd")
        assert (status["documents"], status["types"]) == (8, ["Problem", "Part", "Solution"])
        assert (term["name"], term["type"], term["notes"]) == ("hydraulic", "Part", "see manual")
        assert server.term("top")["state"] == "rejected"
        assert status["training"]["rounds"][0]["documents"] == 5
        assert server.undo() == {"document": 4}
    run("export", project, "labels", "-o", tmp_path / "labels.jsonl")
    labels = json_lines((tmp_path / "labels.jsonl").read_text())
    assert [one["id"] for one in labels] == ["wo-101", "wo-102", "wo-103", "wo-104"]
    assert labels[0]["keyphrases"] == ["pump seal", "oil leak"]


def test_a_newer_project_asks_for_an_upgrade(tmp_path):
    project = shutil.copy(FIXTURES / "project-v1.keyspan", tmp_path)
    with closing(sqlite3.connect(project)) as file:
        file.execute("PRAGMA user_version = 99")
    assert "Upgrade" in run("annotate", project, "--port", 0, status=1).stderr


def test_an_input_given_as_the_project_stays_whole(save):
    table = save("log.csv", LOG.read_bytes())
    assert "log.csv" in run("annotate", table, LOG, "--port", 0, status=1).stderr
    assert table.read_bytes() == LOG.read_bytes()
