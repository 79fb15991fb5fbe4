import csv
from dataclasses import replace
from math import log2

import numpy as np
import pytest
import weka
from conftest import EXAMPLES, missing, run

import keyspan
from keyspan import Document
from keyspan.papers.toolkit.classifiers import CLASSIFIERS, Settings, expected_errors
from keyspan.papers.toolkit.feature_selection import discretise, select_features
from keyspan.papers.toolkit.noun_phrases import noun_phrases, parsing_once
from keyspan.papers.toolkit.statistics import NAMES, NounPhraseCounts
from keyspan.papers.toolkit.table import tabulate

# Four documents with 16 noun phrases. "heat" is in 10 of them, "capacity" in 7, both in a row in 5.
CORPUS = [
    {"heat capacity": 2, "heat": 4},
    {"molar heat capacity": 3, "water": 1},
    {"heat": 1, "capacity": 2},
    {"water": 3},
]
HEAT_CAPACITY = {
    "tf_phrase": 2 / 4,
    "llift_words": log2((5 / 16) / (10 / 16 * 7 / 16)),
    "df_words": 3 / 4,
    "df_phrase": 1 / 4,
    "idf_words": log2(4 / 3),
    "idf_phrase": 2,
    "ldlift_phrase": log2((1 / 4) / (3 / 4 * 3 / 4)),
    "ldlift_words": log2((3 / 4) / (3 / 4 * 3 / 4)),
    "tfidf_words": 2 / 4 * log2(4 / 3),
    "tfidf_phrase": 2 / 4 * 2,
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("counted", [CORPUS, CORPUS[1:]], ids=["known document", "new document"])
def test_statistic_on_a_corpus_worked_out_on_paper(name, counted):
    row = NounPhraseCounts.of(counted).statistics(CORPUS[0])[0]
    assert row[NAMES.index(name)] == pytest.approx(HEAT_CAPACITY[name])


def test_lifts_of_a_single_word_and_counts_of_an_unknown_one():
    heat = dict(zip(NAMES, NounPhraseCounts.of(CORPUS).statistics(CORPUS[0])[1], strict=True))
    assert (heat["llift_words"], heat["ldlift_words"]) == (0, 0)
    assert heat["ldlift_phrase"] == pytest.approx(log2(2 / 3))
    (row,) = NounPhraseCounts.of(CORPUS).statistics({"unknown heat": 1})
    assert (row[NAMES.index("df_words")], row[NAMES.index("df_phrase")]) == (0.2, 0.2)


@pytest.mark.usefixtures("spacy_pipeline")
def test_candidates_are_lemmas_of_nouns_and_adjectives():
    text = "We replaced the two hydraulic\r\n  pumps. A hydraulic pump needs clean oil."
    found = noun_phrases(Document(text))
    assert {
        form: [text[span.start : span.end] for span in spans] for form, spans in found.items()
    } == {
        "hydraulic pump": ["hydraulic\r\n  pumps", "hydraulic pump"],
        "clean oil": ["clean oil"],
    }


@pytest.mark.usefixtures("spacy_pipeline")
@pytest.mark.parametrize("label_case", [str, str.lower, str.upper])
@pytest.mark.parametrize("text_case", [str, str.title, str.upper])
def test_case_changes_neither_candidates_nor_gold(label_case, text_case):
    text = "We measured the vapor pressure of ionic liquids. The pressure was low in Ohio."
    labels = tuple(map(label_case, ["Vapor Pressure", "Ionic Liquids"]))
    _, [rows] = tabulate([Document(text_case(text), keyphrases=labels)], ())
    gold = dict(zip(rows.phrases, rows.is_gold, strict=True))
    assert gold == {"vapor pressure": True, "ionic liquid": True, "pressure": False, "ohio": False}


@pytest.mark.usefixtures("spacy_pipeline")
def test_document_longer_than_spacys_limit():
    text = ("The pump needs clean oil." + " " * 2000) * 600
    spans = noun_phrases(Document(text))["clean oil"]
    assert len(text) > 1_000_000
    assert [text[span.start : span.end] for span in spans] == ["clean oil"] * 600


@pytest.mark.usefixtures("spacy_pipeline")
def test_corpus_is_parsed_once(abstracts, monkeypatch):
    import spacy

    parsed, parse = [], spacy.Language.__call__

    def counting(pipeline, text, **options):
        parsed.append(text)
        return parse(pipeline, text, **options)

    monkeypatch.setattr(spacy.Language, "__call__", counting)
    with parsing_once():
        for classifier in ("auto", "nb"):
            keyspan.train(abstracts, "toolkit", options={"classifier": classifier})
    assert parsed.count(abstracts[0].text) == 1


def test_discretisation_cuts_only_where_the_class_changes():
    values = np.arange(300.0)
    assert np.bincount(discretise(values, (values >= 100) & (values < 250))).tolist() == [
        100,
        150,
        50,
    ]
    assert not discretise(values, np.random.default_rng(0).random(300) < 0.5).any()


@pytest.fixture(scope="module")
def two_causes():
    """Columns 0 and 3 decide the class; 1 is 0 on another scale, and 2 is noise."""
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 4))
    rows[:, 1] = np.exp(rows[:, 0])
    return rows, rows[:, 0] + rows[:, 3] > 1


def test_selection_drops_noise_and_copies(two_causes):
    assert select_features(*two_causes) == [0, 3]


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_classifier_learns(two_causes, name):
    rows, is_gold = two_causes
    fitted = CLASSIFIERS[name](rows[:2000], is_gold[:2000], Settings())
    assert np.mean((fitted.log_odds(rows[2000:]) > 0) == is_gold[2000:]) > 0.88


def test_pruning_follows_quinlans_example_and_collapses_rare_noise(two_causes):
    limits = expected_errors(np.array([6.0, 9, 1]), np.zeros(3)) / [6, 9, 1]
    assert limits == pytest.approx([0.206, 0.143, 0.750], abs=0.001)
    rows, rare = two_causes[0], np.random.default_rng(1).random(3000) < 0.02
    assert (CLASSIFIERS["j48"](rows, rare, Settings()).log_odds(rows) < 0).all()


@pytest.mark.usefixtures("spacy_pipeline")
def test_train_prints_features_and_scores_and_the_model_is_evaluated(tmp_path):
    gold = EXAMPLES / "abstracts.jsonl"
    said = run("train", gold, "--method", "toolkit", "-o", tmp_path / "m").stdout
    assert "Features chosen: " in said
    assert all(f"over candidates, {name}: " in said for name in CLASSIFIERS)
    scored = run("evaluate", gold, "-m", tmp_path / "m", "--protocol", "candidates").stdout
    assert "gold candidates: " in scored


@pytest.mark.usefixtures("spacy_pipeline")
def test_given_threshold_decides_what_is_selected(abstracts):
    model = keyspan.train(abstracts, "toolkit", options={"classifier": "rf", "threshold": "0.25"})
    found = model.extract(abstracts[0], 100)
    assert {keyphrase.selected for keyphrase in found} == {True, False}
    assert all(keyphrase.selected == (keyphrase.score > 0.25) for keyphrase in found)


@pytest.mark.usefixtures("spacy_pipeline")
def test_feature_table_has_the_papers_columns(save, tmp_path):
    table = save("a.csv", "id,text,keyphrases\n=x,The pumps need clean oil.,the clean oils\n")
    run("features", table, "-o", tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))
    assert rows[0] == ["file", "phrase", *NAMES, "keyphrase"]
    assert [[*row[:3], row[-1]] for row in rows[1:]] == [
        ["'=x", "pump", "1", "no"],
        ["'=x", "clean oil", "1", "yes"],
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"language": "de"}, "only English"),
        ({"options": {"classifier": "svm"}}, "nb or j48 or rf or adaboost or auto"),
        ({"options": {"threshold": 2}}, "auto or a number from"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(keyspan.OptionError, match=message):
        keyspan.train([Document("pump", keyphrases=("pump",))], "toolkit", **settings)


@pytest.mark.usefixtures("spacy_pipeline")
def test_selection_and_naive_bayes_agree_with_weka(corpus):
    if not weka.JAR.exists():
        missing("WEKA")
    papers = [replace(paper, text=paper.text[:8000]) for paper in corpus("semeval-2010/train")[::8]]
    found = weka.compare(papers[:12], papers[12:], ["nb"])
    assert found["features"][0] == found["features"][1]
    assert found["nb"][0] == pytest.approx(found["nb"][1], abs=1)
    assert found["nb"][1] > 10
