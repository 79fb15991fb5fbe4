import json
import os
import shutil

import pytest
from conftest import FIXTURES

import keyspan
from keyspan.pipeline import modelstore


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "models-v1/ranker", tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


STORED = [
    (folder / name, scores)
    for folder in sorted(FIXTURES.glob("models-v*"))
    for name, scores in json.loads((folder / "scores.json").read_text()).items()
]


def test_every_format_version_has_its_fixtures():
    versions = {
        json.loads((path / "manifest.json").read_text())["format_version"] for path, _ in STORED
    }
    assert versions == set(range(1, modelstore.FORMAT_VERSION + 1))


@pytest.mark.parametrize(
    ("path", "scores"), STORED, ids=[f"{path.parent.name}/{path.name}" for path, _ in STORED]
)
@pytest.mark.usefixtures("spacy_pipeline")
def test_a_stored_model_scores_within_a_point_of_its_release(corpus, path, scores):
    """The scores are the F@5 that the release which wrote the model gave."""
    model = keyspan.load(path)
    for name, released in scores.items():
        documents = corpus(name)[1:600:2]
        evaluation = keyspan.evaluate(model.pipe(documents, 5, 0), "extraction")
        assert evaluation.scores["f1@5"] == pytest.approx(released, abs=1)


@pytest.mark.parametrize("version", range(1, modelstore.FORMAT_VERSION + 1))
def test_a_stored_ranker_keeps_its_absent_phrases(version):
    text = "The wiper motor is not working, and the hydraulic pump has a cracked flange."
    *present, absent = keyspan.load(FIXTURES / f"models-v{version}/ranker").extract(
        text, 4, absent=1
    )
    assert "wiper motor" in [keyphrase.phrase for keyphrase in present]
    assert (absent.phrase, absent.present) == ("electrical fault", False)


def test_a_stored_thesaurus_keeps_its_concepts_and_what_it_learned():
    found = keyspan.load(FIXTURES / "models-v2/thesaurus").extract("Cracked flange, wiper motor")
    named = {keyphrase.label for keyphrase in found[:2]}
    inferred = {keyphrase.label for keyphrase in found if not keyphrase.present}
    assert (named, inferred) == ({"wiper motor", "flange"}, {"hydraulics", "hydraulic pump"})


def test_a_version_that_format_2_never_had_is_refused_by_name(tmp_path):
    folder = shutil.copytree(FIXTURES / "models-v2/tfidf", tmp_path / "model")
    parts = json.loads((folder / "manifest.json").read_text())["pipeline"]
    edit_manifest(folder, pipeline=[*parts[:-1], parts[-1] | {"version": 9}])
    with pytest.raises(keyspan.ModelError, match=r"selector 'top, version 9'.*Upgrade"):
        keyspan.load(folder)


@pytest.mark.parametrize("part", ["format", "tokeniser", "features"])
def test_newer_model_is_refused(folder, part):
    edit_manifest(folder, **{f"{part}_version": 99})
    with pytest.raises(keyspan.ModelError, match=f"{part} version 99, newer.*Upgrade"):
        keyspan.load(folder)


@pytest.mark.parametrize("pattern", ["manifest.json", "arrays-*"])
@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: b"", lambda old: b"[]"])
def test_damaged_file_is_named(folder, pattern, damage):
    (path,) = folder.glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(keyspan.ModelError, match=f"damaged: {path.name}"):
        keyspan.load(folder)


@pytest.mark.parametrize("change", [{"method": "x"}, {"language": 5}, {"sha256": "../x"}])
def test_manifest_that_makes_no_sense_is_damage(folder, change):
    edit_manifest(folder, **change)
    with pytest.raises(keyspan.ModelError, match="damaged"):
        keyspan.load(folder)


def test_missing_model_lists_the_bundled_ones(tmp_path):
    with pytest.raises(keyspan.ModelError, match="author, accurate, indexer"):
        keyspan.load(tmp_path / "nothing")


def test_saving_replaces_a_model_but_no_other_folder(folder, save):
    keyspan.load(method="textrank").save(folder)
    assert keyspan.load(folder).method == "textrank"
    assert len(list(folder.iterdir())) == 2
    with pytest.raises(keyspan.ModelError, match="not a keyspan model"):
        keyspan.load().save(save("site/manifest.json", "{}").parent)


@pytest.mark.parametrize("writes", [0, 1])
def test_failed_save_leaves_the_earlier_model_whole(folder, monkeypatch, writes):
    allowed = iter(range(writes))

    def full_disk(descriptor):
        if next(allowed, None) is None:
            raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        keyspan.load(method="textrank").save(folder)
    assert keyspan.load(folder).method == "ranker"


@pytest.mark.parametrize("name", ["author", "indexer", "notes", "multilingual"])
def test_bundled_model_is_small_and_holds_no_text(name):
    folder = modelstore.bundled(name)
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 8_000_000
    assert not any("spellings" in array for array in modelstore.load(folder)[1])


def test_a_folder_is_read_anew_and_in_its_own_language(tmp_path):
    keyspan.load(method="tfidf").save(tmp_path)
    assert keyspan.load(tmp_path).method == "tfidf"
    keyspan.load(method="textrank", language="fr").save(tmp_path)
    assert (keyspan.load(tmp_path).method, keyspan.load(tmp_path).language) == ("textrank", "fr")


def test_only_opening_a_model_finishes_a_killed_save(folder, tmp_path):
    keyspan.load(method="textrank").save(tmp_path / "next")
    (tmp_path / "next").rename(folder / ".keyspan-next")
    files = sorted(folder.rglob("*"))
    assert modelstore.exists(folder)
    modelstore.check_destination(modelstore.locate(folder))
    assert sorted(folder.rglob("*")) == files
    assert keyspan.load(folder).method == "textrank"
    assert len(list(folder.iterdir())) == 2
