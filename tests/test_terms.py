import csv

import pytest
import terms as benchmark
from conftest import EXAMPLES, json_lines, read, run
from hypothesis import given, settings
from hypothesis import strategies as st

import keyspan

LOG = EXAMPLES / "plant-log.csv"


@pytest.fixture(scope="module")
def excavators(data):
    return keyspan.find_terms(read(data / "maintenance/excavators.csv"))


def test_the_top_terms_are_entities(corpus):
    precision, phrases, right = benchmark.top_terms(corpus("maintenance/maintie"))
    assert precision >= 75
    assert phrases >= 30
    assert right >= 15


def test_variants_meet_their_floors(corpus):
    precision, by_use, by_word = benchmark.variants(corpus("maintenance/maintnorm"))
    assert precision >= 75
    assert by_use >= 50
    assert by_word >= 35


@pytest.mark.parametrize(
    ("variant", "name"), [("hyd", "hydraulic"), ("cyl", "cylinder"), ("hoses", "hose")]
)
def test_a_variant_goes_with_its_full_form(excavators, variant, name):
    assert [term.term for term in excavators if variant in term.variants] == [name]


def test_terms_come_best_first_and_share_no_spelling(excavators):
    scores = [term.score for term in excavators]
    forms = [form for term in excavators for form in (term.term, *term.variants)]
    assert scores == sorted(scores, reverse=True)
    assert len(forms) == len(set(forms))
    assert {"bucket", "replace", "leak"} <= {term.term for term in excavators[:30]}


def test_the_command_gives_what_the_function_does(tmp_path):
    expected = [(term.term, list(term.variants)) for term in keyspan.find_terms(read(LOG))]
    lines = json_lines(run("terms", LOG, "--jobs", 2).stdout)
    assert [(line["term"], line["variants"]) for line in lines] == expected
    run("terms", LOG, "-k", 5, "-o", tmp_path / "terms.csv")
    with (tmp_path / "terms.csv").open(encoding="utf-8-sig") as stream:
        assert [row["term"] for row in csv.DictReader(stream)] == [term for term, _ in expected[:5]]
    assert "hydraulic" in run("terms", LOG, "--format", "table").stdout


def test_the_order_of_documents_changes_nothing():
    documents = read(LOG)
    forward, backward = (keyspan.find_terms(given) for given in (documents, documents[::-1]))
    assert [term.term for term in forward] == [term.term for term in backward]


@settings(max_examples=25)
@given(st.lists(st.text("abc hyd/-.,İß1\n", max_size=30), max_size=6))
@pytest.mark.filterwarnings("ignore")
def test_any_corpus_gives_counts_within_its_size(texts):
    assert all(0 < term.documents <= len(texts) for term in keyspan.find_terms(texts))


def test_the_suggested_type_is_mostly_right(corpus):
    from terms import suggested_types

    assert suggested_types(corpus("maintenance/maintie")[1::2])[0] > 90


def test_a_large_corpus_is_scored_in_a_sample_and_counted_whole(monkeypatch):
    notes = [f"{part} leaking" for part in ["fuel pump"] * 3 + ["oil cooler"]] * 200
    whole, said = keyspan.find_terms(notes), []
    monkeypatch.setattr("keyspan.terms._MOST_SCORED", 8000)
    sampled = keyspan.find_terms(notes, announce=said.append)
    assert "of the 800 documents" in said[0]
    assert {term.term: term.documents for term in sampled} == {
        term.term: term.documents for term in whole
    }
    assert (sampled[0].term, sampled[0].score) == (
        whole[0].term,
        pytest.approx(whole[0].score, 0.1),
    )


def test_a_word_cut_down_to_its_stem_is_a_guess():
    terms = keyspan.find_terms(["replace cylinder"] * 5 + ["replac cylind"])
    found = {term.term: (term.documents, term.guessed) for term in terms}
    assert found["replace"] == (5, ("replac",))
    assert found["cylinder"] == (5, ("cylind",))


def test_a_terms_documents_are_those_that_a_vocabulary_would_tag():
    notes = ["Pump leaks.", "Seal leaking.", "Leak check good.", "Could not find any leaks."]
    notes += ["Bolt sheared.", "Bolt sheared off.", "Stud sheared off.", "Pin sheared."]
    found = {term.term: term.documents for term in keyspan.find_terms(notes)}
    assert (found["leak"], found["sheared"]) == (2, 4)
