"""A removed document is in no export, and can be erased from the project's file."""

import shutil
import stat
from xml.etree import ElementTree

import pytest
from conftest import FIXTURES, run
from servers import started

LOG = """\
WO,Description
101,pump leaking
102,Zbigniew Quaxley says the pump is leaking. Ask Zbigniew Quaxley about the xylograph
103,pump noisy
"""
SECRETS = (b"zbigniew", b"quaxley", b"xylograph", b"wobbulator")


def secrets_in(content):
    return [secret for secret in SECRETS if secret in content.lower()]


@pytest.fixture
def project(tmp_path, save):
    with started("annotate", tmp_path / "project", save("log.csv", LOG)) as server:
        server.accept(Item="pump, xylograph, spare wheel")
        server.decide("quaxley", state="rejected")
        server.review(0, ["pump"])
        server.review(1, ["Quaxley"])
        server.undo(server.upload("more.csv", "WO,Description\n104,wobbulator noisy\n"))
        server.ask("PUT", "/api/documents/1/removed", {"removed": True})
        yield server


def test_no_export_holds_a_removed_document(project):
    for what in ("vocabulary", "skos", "table", "triples", "pivot", "labels", "iob"):
        assert secrets_in(project.exported(what, with_tags=True)) == [], what
    assert b"spare wheel" in project.exported("vocabulary")
    assert project.rows("terms", search="zbigniew") == []
    project.undo()
    assert secrets_in(project.exported("vocabulary")) == list(SECRETS[:3])
    assert project.rows("terms", search="zbigniew")


@pytest.mark.parametrize("by_command", [False, True])
def test_purging_erases_it_from_the_file(project, tmp_path, by_command):
    before = [project.exported(what) for what in ("table", "labels", "vocabulary")]
    assert secrets_in((tmp_path / "project").read_bytes()) == list(SECRETS)
    if by_command:
        assert "2 documents" in run("annotate", tmp_path / "project", "--purge").stderr
    else:
        assert project.ask("POST", "/api/purge") == {"purged": 2}
    assert secrets_in((tmp_path / "project").read_bytes()) == []
    assert [project.exported(what) for what in ("table", "labels", "vocabulary")] == before
    assert project.count(only="removed") == 0
    project.undo(status=409)
    project.upload("again.csv", "WO,Description\n105,pump bent\n")
    assert project.totals("Item") == {"pump": 3}


def test_the_file_is_its_owners_alone(project, tmp_path):
    earlier = tmp_path / "earlier.keyspan"
    shutil.copy(FIXTURES / "project-v2.keyspan", earlier)
    earlier.chmod(0o644)
    with started("annotate", earlier):
        modes = {stat.S_IMODE(file.stat().st_mode) for file in (earlier, tmp_path / "project")}
    assert modes == {0o600}


def test_a_control_character_leaves_the_thesaurus_valid_xml(project, tmp_path):
    project.decide("pump", "Item", notes="see\x0bmanual\x00")
    run("export", tmp_path / "project", "skos", "-o", tmp_path / "terms.rdf")
    assert "see manual" in "".join(ElementTree.parse(tmp_path / "terms.rdf").getroot().itertext())
