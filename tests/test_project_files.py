"""What goes into and out of a project."""

import csv
import io
import zipfile

import pandas
import pytest
from conftest import FIXTURES, json_lines, read, run
from servers import started

import keyspan

ORDERS = """\
id,description,Item
007,Hydraulic pump leaking,kept
008,=replace hydraulic pumps,
009,Cab door sticks,
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    (folder / "orders.csv").write_text(ORDERS)
    with started("annotate", folder / "orders.keyspan", folder / "orders.csv") as server:
        for phrase, kind in (("hydraulic pump", "Item"), ("leaking", "Problem"), ("pump", "Item")):
            server.ask("POST", "/api/terms", {"phrase": phrase})
            server.decide(phrase, kind)
        server.review(2, ["Cab door", "jam"])
        server.path = folder / "orders.keyspan"
        yield server


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def decisions(vocabulary):
    decided = (row for row in vocabulary if row["NE"])
    return {(row["tokens"], row["NE"], row["alias"] or row["tokens"]) for row in decided}


def test_the_table_keeps_its_columns_and_gains_tags(project):
    first, second, third = rows(project.exported("table"))
    assert (first["id"], first["Item"], first["Problem"]) == ("007", "kept", "leaking")
    assert first["Item (keyspan)"] == "hydraulic pump"
    assert second["description"] == "'=replace hydraulic pumps"
    assert third["keyphrases"] == "Cab door; jam"


def test_iob_marks_the_longest_tag(project):
    first, _, third = project.exported("iob").decode().strip().split("\n\n")
    assert first.splitlines() == ["Hydraulic\tB-Item", "pump\tI-Item", "leaking\tB-Problem"]
    assert third.splitlines() == ["Cab\tB-Keyphrase", "door\tI-Keyphrase", "sticks\tO"]


def test_labels_read_back(project, save):
    [reviewed] = read(save("labels.jsonl", project.exported("labels")))
    assert (reviewed.id, reviewed.keyphrases) == ("009", ("Cab door", "jam"))
    tagged = read(save("all.jsonl", project.exported("labels", with_tags=True)))
    assert {document.id: document.keyphrases for document in tagged}["007"] == (
        "Hydraulic pump",
        "leaking",
    )


def test_the_model_loads(project, tmp_path):
    zipfile.ZipFile(io.BytesIO(project.exported("model", with_tags=True))).extractall(tmp_path)
    found = keyspan.load(tmp_path / "model").extract("Hydraulic pump noisy")
    assert "hydraulic pump" in [keyphrase.phrase.lower() for keyphrase in found]


@pytest.mark.parametrize("what", ["vocabulary", "table", "triples", "pivot", "labels", "iob"])
def test_the_command_writes_what_the_page_does(project, what, tmp_path):
    run("export", project.path, what, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == project.exported(what)


def test_the_vocabulary_tags_new_records(project, save):
    vocabulary = save("vocabulary.csv", project.exported("vocabulary"))
    printed = run("extract", "-", "--vocabulary", vocabulary, stdin="CAB DOOR LEAKING").stdout
    [tag] = json_lines(printed)[0]["keyphrases"]
    assert (tag["phrase"], tag["type"]) == ("LEAKING", "P")


def test_an_export_never_replaces_the_project(project):
    run("export", project.path, "table", "-o", project.path, status=2)
    assert project.look("status")["documents"] == 3


def test_a_damaged_project_is_called_damaged(tmp_path):
    path = tmp_path / "orders.keyspan"
    whole = (FIXTURES / "project-v2.keyspan").read_bytes()
    path.write_bytes(whole[:4096] + bytes(len(whole) - 4096))
    assert "damaged" in run("export", path, "table", "-o", tmp_path / "a.csv", status=1).stderr


def test_a_bad_upload_is_named_and_changes_nothing(project):
    before = project.look("status")
    for what, name in (("documents", "../broken.jsonl"), ("vocabulary", "broken.csv")):
        answer = project.post(f"/api/import/{what}", params={"name": name}, content=b"tokens,NE\n{")
        assert answer.status_code == 422
        assert "broken." in answer.json()["detail"]
    assert project.look("status") == before


def test_nestors_files_come_back_with_their_decisions(data, tmp_path):
    folder = data / "maintenance"
    files = {"words": folder / "nestor-vocab-1g.csv", "phrases": folder / "nestor-vocab-2g.csv"}
    options = [part for file in files.values() for part in ("--vocabulary", file)]
    with started("annotate", tmp_path / "p", folder / "excavators.csv", *options) as server:
        assert server.look("status")["coverage"]["documents"] > 0.95
        for part, file in files.items():
            ours = rows(server.exported("vocabulary", part=part))
            theirs = rows(file.read_bytes())
            assert list(ours[0]) == list(theirs[0])
            # Nestor loads a vocabulary so, and needs each token once.
            loaded = pandas.read_csv(
                io.BytesIO(server.exported("vocabulary", part=part)),
                index_col=0,
                keep_default_na=False,
            )
            assert (loaded.index.name, loaded.index.is_unique) == ("tokens", True)
            assert decisions(theirs) <= decisions(ours)


def test_a_warning_reaches_the_page_in_its_own_words(tmp_path, save):
    with started("annotate", tmp_path / "p", save("note.txt", "Hydraulic pump leaking.")) as server:
        warning = server.post("/api/export/model", json={}).headers["X-Warnings"]
        assert "No document is reviewed" in warning
        assert "--" not in warning
        assert rows(server.exported("table"))[0]["text"] == "Hydraulic pump leaking."
