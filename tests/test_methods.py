"""The contract that every method keeps."""

from dataclasses import replace

import pytest
from conftest import phrases
from hypothesis import given
from hypothesis import strategies as st

import keyspan
import keyspan.papers
from keyspan import Document
from keyspan.training import METHODS, find_method

WITHOUT_A_VOCABULARY = [method for method in METHODS if method != "thesaurus"]


@pytest.fixture(scope="module", params=[*METHODS, "ranker with a generator"])
def model(request, abstracts, work_orders):
    if request.param not in METHODS:
        valid, generator = [*abstracts, *work_orders[::2]], request.getfixturevalue("generator")
        return keyspan.train(work_orders[1::2], valid=valid, generator=generator)
    if request.param == "generator":
        return request.getfixturevalue("generator")
    if request.param == "encoder":
        base = request.getfixturevalue("networks")["bert"]
        return keyspan.train([*abstracts, *work_orders], base=base, options={"steps": 2})
    if request.param == "thesaurus":
        labelled = [*abstracts, *work_orders]
        concepts = {phrase for document in labelled for phrase in document.keyphrases}
        return keyspan.train(labelled, vocabulary=sorted(concepts))
    if request.param == "toolkit":
        request.getfixturevalue("spacy_pipeline")
    return keyspan.train([*abstracts, *work_orders], request.param)


@pytest.fixture(scope="module")
def documents(abstracts, work_orders):
    return [*abstracts, Document(""), Document("pump"), Document("of the"), *work_orders]


def test_results_are_ordered_and_limited(model, documents):
    for _, found in model.pipe(documents, k=4, absent=2):
        assert found == sorted(
            found, key=lambda keyphrase: (not keyphrase.present, -keyphrase.score)
        )
        assert sum(keyphrase.present for keyphrase in found) <= 4
        assert sum(not keyphrase.present for keyphrase in found) <= 2
        assert all(
            0 <= keyphrase.score <= 1 and bool(keyphrase.spans) == keyphrase.present
            for keyphrase in found
        )


def test_auto_gives_the_selected_phrases(model, abstracts):
    for document in abstracts:
        selected = [
            keyphrase for keyphrase in model.extract(document, 100, 100) if keyphrase.selected
        ]
        assert model.extract(document, "auto", "auto") == selected != []


def test_result_does_not_depend_on_the_batch(model, documents):
    alone = [model.extract(document, absent=3) for document in documents]
    assert [found for _, found in model.pipe(documents, absent=3)] == alone
    assert [found for _, found in model.pipe(documents[::-1], absent=3)] == alone[::-1]


def test_workers_give_the_same_result(model, documents):
    two_batches = [*documents, *[""] * 2000, *documents]
    assert list(model.pipe(two_batches, jobs=2)) == list(model.pipe(two_batches))


def test_candidates_protocol_counts_the_selected_gold(model, abstracts):
    if model.method == "thesaurus":
        with pytest.raises(keyspan.OptionError, match="gives a thesaurus's concepts"):
            model.evaluate(abstracts, "candidates")
        return
    evaluation = model.evaluate(abstracts, "candidates")
    selected = sum(len(model.extract(document, "auto", 0)) for document in abstracts)
    right = evaluation.scores["recall"] * evaluation.counts["gold_candidates"]
    assert evaluation.scores["precision"] == pytest.approx(right / selected, abs=0.1)
    assert 5 < evaluation.counts["gold_candidates"] < evaluation.counts["candidates"] / 2


def test_explaining_changes_nothing_else(model, documents):
    explained = [found for _, found in model.pipe(documents, absent=2, explain=True)]
    plain = [found for _, found in model.pipe(documents, absent=2)]
    assert [[replace(keyphrase, why=()) for keyphrase in found] for found in explained] == plain
    for found in explained[:4]:
        sizes = [abs(reason.effect) for reason in found[0].why]
        assert 1 <= len(sizes) <= 4
        assert sizes == sorted(sizes, reverse=True)


def test_saved_model_gives_the_same_result(model, documents, tmp_path):
    model.save(tmp_path / "model")
    loaded = keyspan.load(tmp_path / "model")
    assert (loaded.method, loaded.training) == (model.method, model.training)
    assert list(loaded.pipe(documents, absent=3)) == list(model.pipe(documents, absent=3))


@pytest.mark.filterwarnings("ignore::keyspan.KeyspanWarning")
@given(texts=st.lists(st.text(max_size=30), max_size=4))
def test_any_text_keeps_its_place(model, texts):
    assert [document.text for document, _ in model.pipe(texts, absent=2)] == texts


@pytest.mark.parametrize("method", WITHOUT_A_VOCABULARY)
def test_method_runs_without_labels_or_says_that_it_cannot(method, abstracts):
    if find_method(method).NEEDS_TRAINING:
        with pytest.raises(keyspan.ModelError, match=f"{method} method needs training"):
            keyspan.load(method=method)
        with pytest.raises(keyspan.InputError, match="No document has keyphrases"):
            keyspan.train(["pump"], method)
    else:
        assert "centrifugal pumps" in phrases(abstracts[0], 10, method=method)


@pytest.mark.parametrize("method", WITHOUT_A_VOCABULARY)
def test_empty_corpus_and_unknown_option_are_refused(method):
    with pytest.raises(keyspan.InputError, match="no text"):
        keyspan.train([], method)
    with pytest.raises(keyspan.OptionError, match="no option 'colour'"):
        keyspan.train(["pump"], method, options={"colour": 1})


@pytest.mark.parametrize("k", [-1, 2.5, "many"])
def test_bad_limit_is_refused(k):
    with pytest.raises(keyspan.OptionError, match="whole number"):
        keyspan.extract("pump", k)


def test_tfidf_prefers_what_its_corpus_finds_rare():
    model = keyspan.train(["pump", "pump, valve", "pump, seal"], "tfidf")
    assert [keyphrase.phrase for keyphrase in model.extract("pump, valve, rotor")] == [
        "rotor",
        "valve",
        "pump",
    ]


def test_textrank_prefers_the_best_connected_word():
    text = "rotor, pump, pump seal, pump shaft, pump casing, rotor, rotor" + ", and so on" * 8
    found = phrases(text, method="textrank")
    assert found.index("pump") < found.index("rotor")
