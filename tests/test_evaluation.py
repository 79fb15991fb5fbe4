import json
from statistics import mean

import pytest
from conftest import run

import keyspan
from keyspan import Document, Keyphrase
from keyspan.readers.predictions import pair_with_gold

PAPER = Document(
    "We study real-time systems and input/output scheduling.",
    "a",
    "Neural networks",
    ("neural network", "Neural Networks", "real time system", "deadline"),
)


@pytest.mark.parametrize(
    ("name", "published"),
    [("inspec", [25.3, 30.1, 1.2, 2.1]), ("krapivin", [30.0, 36.9, 3.0, 5.3])],
)
def test_scorer_gives_the_published_figures(data, corpus, name, published):
    gold = corpus(f"generation-tests/{name}")
    files = sorted(data.glob(f"scorer-check/{name}.seed*"))
    runs = [keyspan.evaluate(pair_with_gold(gold, file)).scores for file in files]
    names = ["present_f1@5", "present_f1@M", "absent_f1@5", "absent_f1@M"]
    assert [round(mean(scores[name] for scores in runs), 1) for name in names] == published


def test_generation_on_a_worked_example():
    predicted = [
        *("neural networks", "neural-network", "<unk> x", "a , b", "deadlines", "networks we"),
        Keyphrase("real-time systems", 0.1, selected=False),
        "input output",
    ]
    scores = keyspan.evaluate([(PAPER, predicted)]).scores
    assert (scores["present_precision@5"], scores["present_recall@5"]) == (40, 100)
    assert (scores["present_precision@M"], scores["present_recall@M"]) == (50, 50)
    assert (scores["absent_precision@M"], scores["absent_recall@M"]) == (50, 100)


def test_generation_counts_a_document_without_such_gold_as_zero():
    other = Document("pump", keyphrases=("pump",))
    scores = keyspan.evaluate([(PAPER, ["deadline"]), (other, ["pump"])]).scores
    assert scores["absent_f1@M"] == 50


def test_extraction_is_a_micro_average_over_all_gold():
    other = Document("pump", keyphrases=("pump.",))
    results = [(PAPER, ["neural networks", "neural network", "study"]), (other, ["pumps"])]
    scores = keyspan.evaluate(results, "extraction").scores
    assert (scores["precision@5"], scores["recall@5"], scores["f1@5"]) == (66.67, 50, 57.14)


def test_extraction_matches_one_stemmed_alternative_once():
    forms = (("qualiti of servic", "servic qualiti"), ("real-tim system",), ("agreement",))
    document = Document("", keyphrases=(), stemmed_alternatives=forms)
    predicted = ["service quality", "quality of service", "real-time systems"]
    assert keyspan.evaluate([(document, predicted)], "extraction").scores["recall@5"] == 66.67


def test_maui_ignores_word_order_and_stop_words_and_cuts_at_ten():
    document = Document("", keyphrases=("quality of service", "grid"))
    late = [f"phrase {number}" for number in range(10)] + ["grid"]
    scores = keyspan.evaluate([(document, ["service qualities"]), (document, late)], "maui").scores
    assert scores == {"precision": 50, "recall": 25, "f1": 33.33}


def test_interval_holds_the_score_and_narrows_with_more_documents():
    pair = [(PAPER, ["neural network"]), (PAPER, ["study"])]
    few, many = (keyspan.evaluate(pair * times) for times in (5, 200))
    (low, high), (near_low, near_high) = (
        result.intervals["present_f1@M"] for result in (few, many)
    )
    assert low < near_low < many.scores["present_f1@M"] < near_high < high


def test_documents_without_gold_are_refused():
    with pytest.raises(keyspan.InputError, match="No document has gold"):
        keyspan.evaluate([(Document("pump", "7"), ["pump"])])


@pytest.mark.parametrize(
    ("ids", "message"),
    [("a", "no prediction for the gold id 'b'"), ("abc", "such as 'c'"), ("aab", "such as 'a'")],
)
def test_predictions_with_other_ids_are_refused(save, ids, message):
    gold = save("gold.csv", "id,text,keyphrases\na,pump,pump\nb,seal,seal\n")
    lines = "".join(json.dumps({"id": name, "keyphrases": ["pump"]}) + "\n" for name in ids)
    result = run("evaluate", gold, "--predictions", save("p.jsonl", lines), status=1)
    assert message in result.stderr
    assert not result.stdout


def test_predictions_match_by_id_in_any_order(save):
    gold = save("gold.csv", "text,keyphrases\npump,pump\nseal,seal\n")
    lines = '{"id": 2, "keyphrases": ["seal"]}\n{"id": "1", "keyphrases": ["pump"]}\n'
    result = run("evaluate", gold, "--predictions", "-", "--format", "json", stdin=lines)
    assert json.loads(result.stdout)["scores"]["present_f1@M"] == 100
