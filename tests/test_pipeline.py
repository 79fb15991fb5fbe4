"""A model is the parts that its manifest declares, whatever else this keyspan has."""

import json
import re
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pytest
from conftest import FIXTURES

import keyspan
from keyspan import document
from keyspan.pipeline import modelstore
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.parts import FeatureGroup
from keyspan.pipeline.registry import PARTS
from keyspan.pipeline.selectors.pooled import Pooled
from keyspan.pipeline.sources.vocabulary import Vocabulary
from keyspan.pipeline.storage import Provenance
from keyspan.readers.phrase_lists import read_entries
from keyspan.text.lang.base import STEMMER_VERSION
from keyspan.training.ranker import training

TEXT = "Replace the worn drive belt and check the hydraulic pump for leaks."


class Initials(FeatureGroup):
    COLUMNS: ClassVar = {"initial": "its first letter"}

    def describe(self, batch):
        return {"initial": batch.tokens.initial[batch.candidates.head]}


@pytest.fixture(scope="module")
def trained(work_orders):
    return keyspan.train(work_orders, base=None, options={"trees": 30})


@pytest.fixture
def folder(trained, tmp_path):
    trained.save(tmp_path / "model")
    return tmp_path / "model"


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def edit(folder, change):
    entries = manifest(folder)
    change(entries, {part["name"]: part for part in entries["pipeline"]})
    (folder / "manifest.json").write_text(json.dumps(entries))


def test_new_parts_leave_old_models_as_they_were(folder, work_orders, monkeypatch, tmp_path):
    old = [folder, FIXTURES / "models-v1/ranker", "author"]
    documents = [*work_orders, TEXT]
    before = [list(keyspan.load(folder).pipe(documents, absent=2)) for folder in old]

    monkeypatch.setattr(PARTS, "_homes", dict(PARTS._homes))
    PARTS._homes["features", "initials"] = f"{__name__}:Initials"
    monkeypatch.setattr(training, "FEATURE_GROUPS", ("initials", *training.FEATURE_GROUPS))
    keyspan.train(work_orders, base=None).save(tmp_path / "new")
    new = keyspan.load(tmp_path / "new")

    assert "initials" in [part["name"] for part in manifest(tmp_path / "new")["pipeline"]]
    explained = new.pipe(work_orders, explain=True)
    reasons = {
        reason.feature for _, found in explained for keyphrase in found for reason in keyphrase.why
    }
    assert "its first letter" in reasons
    assert [list(keyspan.load(folder).pipe(documents, absent=2)) for folder in old] == before


def test_order_of_feature_groups_changes_nothing(trained, folder):
    def swap(entries, parts):
        pipeline = entries["pipeline"]
        first, second = (pipeline.index(parts[name]) for name in ("position", "spelling"))
        pipeline[first], pipeline[second] = pipeline[second], pipeline[first]

    edit(folder, swap)
    assert keyspan.load(folder).extract(TEXT) == trained.extract(TEXT)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("words", {"name": "syllables"}, "the analyser 'syllables'.*no such part.*Upgrade"),
        ("reranker", {"name": "oracle"}, "the scorer 'oracle'.*no such part.*Upgrade"),
        ("reranker", {"options": {}}, "damaged.*reranker lacks the option"),
        (
            "threshold",
            {"options": {"threshold": 7, "phrases_a_word": 0.6, "nested": 0}},
            "damaged.*threshold is 7",
        ),
        ("ngrams", {"options": {"rule": "phrases", "x": 1}}, "damaged.*ngrams has no option 'x'"),
    ],
)
def test_unknown_part_is_refused_by_name(folder, name, change, message):
    edit(folder, lambda _, parts: parts[name].update(change))
    with pytest.raises(keyspan.ModelError, match=message):
        keyspan.load(folder)


@pytest.mark.parametrize("name", ["words", "corpus", "ngrams", "position", "boosted_trees"])
def test_model_that_lacks_a_part_is_refused(folder, name):
    def remove(entries, _):
        entries["pipeline"] = [part for part in entries["pipeline"] if part["name"] != name]

    edit(folder, remove)
    with pytest.raises(keyspan.ModelError, match="damaged"):
        keyspan.load(folder)


def test_another_stemmer_is_reported(folder):
    assert manifest(folder)["pystemmer"] == STEMMER_VERSION
    edit(folder, lambda entries, _: entries.update(pystemmer="2.2.0"))
    with pytest.warns(keyspan.KeyspanWarning, match=f"PyStemmer 2.2.0, and {STEMMER_VERSION} is"):
        keyspan.load(folder)


def test_a_scorer_ranks_what_any_source_offers(trained, tmp_path):
    text, term = "Pump is out of use for the whole shift.", "out of use for the whole shift"
    (corpus, ngrams, *scoring), _ = trained._pipeline.passes[0]
    parts = (corpus, ngrams, Vocabulary(read_entries([term, "pumps"])), *scoring, Pooled(0.5, 0.5))
    model = keyspan.Model(replace(trained._pipeline, parts=parts), Provenance("ranker"))
    model.save(tmp_path)
    found = {keyphrase.phrase: keyphrase for keyphrase in keyspan.load(tmp_path).extract(text, 50)}
    assert [found[phrase].label for phrase in (term, "Pump", "shift")] == [term, "pumps", None]
    assert 0 < found[term].score < found["Pump"].score < 1
    assert model._pipeline.predict([keyspan.Document("")], Limits()) == [[]]


def test_training_does_not_depend_on_its_batches(work_orders, monkeypatch, tmp_path):
    documents = [
        replace(document, text=f"{document.text} {n}") for n in range(4) for document in work_orders
    ]
    for size in (2000, 1):
        monkeypatch.setattr(document, "_BATCH_DOCUMENTS", size)
        keyspan.train(documents, base=None, options={"trees": 5}).save(tmp_path / str(size))
    whole, apart = (modelstore.load(tmp_path / str(size))[1] for size in (2000, 1))
    counts = [name for name in whole if re.search("corpus|label_rates|bank.labels", name)]
    assert len(counts) > 5
    assert [name for name in counts if not np.array_equal(whole[name], apart[name])] == []


def test_every_registered_part_is_a_class_of_its_own():
    assert len({PARTS[name] for name in PARTS}) == len(list(PARTS))
