import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyspan
from keyspan import Document


def score(model, documents, name):
    protocol = "extraction" if name.startswith("f1") else "generation"
    return keyspan.evaluate(model.pipe(documents, 30, 10), protocol).scores[name]


@pytest.mark.parametrize("name", ["author", "indexer"])
def test_five_word_work_order_gets_two_or_three_phrases(name):
    for text in ("Replaced leaking hydraulic pump seal.", "CHECK LH FINAL DRIVE OIL"):
        found = keyspan.load(name).extract(text, absent=5)
        assert 2 <= len(found) <= 3
        assert all(keyphrase.present for keyphrase in found)


def test_fragment_of_a_better_phrase_is_left_out(abstracts):
    found = [keyphrase.phrase for keyphrase in keyspan.extract(abstracts[0], 100)]
    assert "support vector machine" in found
    assert not {"vector machine", "support vector", "vector"} & set(found)


def test_training_reports_what_it_learned_from(work_orders):
    training = keyspan.train([*work_orders, Document("no labels")]).training
    assert (training["labelled_documents"], training["unlabelled_documents"]) == (24, 1)
    assert (training["gold_phrases"], training["gold_among_candidates"]) == (63, 57)
    assert training["held_out"]["documents"] == 24
    assert training["held_out"]["present_f1@M"] > 70


def test_training_is_repeatable(work_orders, tmp_path):
    for jobs in (1, 2):
        keyspan.train(work_orders, jobs=jobs).save(tmp_path / str(jobs))
    assert (tmp_path / "1/manifest.json").read_text() == (tmp_path / "2/manifest.json").read_text()


def test_absent_phrase_is_learned_and_outlives_more_training(work_orders, abstracts):
    model = keyspan.train(work_orders)
    for trained in (model, keyspan.train(abstracts, base=model)):
        absent = [found.phrase for found in trained.extract("beacon not working", 0, absent=1)]
        assert absent == ["electrical fault"]
    in_text = model.extract("beacon not working, electrical faults", 0, absent=5)
    assert "electrical fault" not in [found.phrase for found in in_text]


def test_unlabelled_documents_adapt_the_counts(abstracts):
    def probability(model):
        return {
            keyphrase.phrase: keyphrase.score for keyphrase in model.extract(abstracts[0], 100)
        }["volute casing"]

    about_casings = [f"The volute casing. A volute casing of size {n}." for n in range(30)]
    assert probability(keyspan.train(about_casings)) > 1.5 * probability(keyspan.load())


def test_training_is_refused_with_a_reason():
    with pytest.raises(keyspan.InputError, match="None of the 1 gold keyphrases occurs"):
        keyspan.train([Document("pump seal", keyphrases=("gearbox",))])
    with pytest.raises(keyspan.InputError, match="no model to adapt"):
        keyspan.train(["pump seal"], base=None)
    with pytest.raises(keyspan.OptionError, match=r"trees is '0'.*from 1 to"):
        keyspan.train(["pump seal"], options={"trees": "0"})


@settings(max_examples=25)
@given(
    texts=st.lists(st.sampled_from(["", "the", "pump", "pump seal", "oil, hose"]), max_size=12),
    base=st.sampled_from([None, "author"]),
)
def test_tiny_training_sets_give_a_working_model(texts, base):
    documents = [Document(text, keyphrases=("pump", "the", "-")) for text in ["pump", *texts]]
    model = keyspan.train(documents, base=base, options={"trees": 5})
    assert model.extract("pump")[0].phrase == "pump"


@pytest.mark.parametrize(
    ("model", "name", "lines", "measure", "floor"),
    [
        ("author", "fields/test", slice(None), "f1@5", 32.3),
        ("author", "kp20k/test", slice(None), "present_f1@5", 34.1),
        ("author", "kp20k/test", slice(None), "present_f1@M", 36.1),
        ("author", "generation-tests/krapivin", slice(None), "present_f1@5", 32.8),
        ("author", "generation-tests/nus", slice(None), "present_f1@5", 46.5),
        ("author", "generation-tests/semeval", slice(None), "present_f1@5", 34.6),
        ("author", "thermoml/abstracts", slice(None), "f1@5", 37),
        ("author", "semeval-2010/test", slice(None), "f1@15", 26.4),
        ("author", "maintenance/maintie", slice(1, None, 2), "f1@3", 62),
        ("indexer", "duc-2001/test", slice(None), "f1@10", 27.5),
        ("notes", "maintenance/maintie", slice(1, None, 2), "f1@3", 84),
    ],
)
def test_bundled_models_keep_their_floors(corpus, model, name, lines, measure, floor):
    assert score(keyspan.load(model), corpus(name)[lines], measure) >= floor


def test_work_orders_are_learned(corpus):
    orders = corpus("maintenance/maintie")
    assert score(keyspan.train(orders[::2], base=None), orders[1::2], "f1@3") >= 83


def test_hopeless_absent_phrases_pad_no_list(corpus):
    model = keyspan.train(corpus("maintenance/maintie")[::2], base=None)
    assert all(keyphrase.present for keyphrase in model.extract("air freight for pump", absent=5))


def test_twenty_labels_already_help(corpus):
    labelled, valid = corpus("inspec/train")[:20], corpus("inspec/valid")[:250]
    others = keyspan.load(), keyspan.train(labelled, base=None)
    best_other = max(score(model, valid, "f1@10") for model in others)
    assert score(keyspan.train(labelled), valid, "f1@10") > best_other


def test_no_score_is_reported_on_documents_that_the_model_has_learned(work_orders):
    few = {"trees": 10, "absent": 0}
    first = keyspan.train(work_orders[::2], options=few)
    assert keyspan.train(work_orders[1::2], base=first, options=few).training["held_out"]
    assert not keyspan.train(work_orders, base=first, options=few).training["held_out"]
    assert not keyspan.train(work_orders, valid=work_orders, options=few).training["held_out"]


def test_a_document_in_another_language_goes_to_the_bundled_model(work_orders):
    model = keyspan.train(work_orders, options={"trees": 10})
    german = "Die Dichtung der Pumpe ist undicht und muss ersetzt werden"
    with pytest.warns(keyspan.KeyspanWarning, match="in German.*bundled model"):
        assert model.extract(german) == keyspan.extract(german)
    assert model.extract(german, language="en") != keyspan.extract(german)
