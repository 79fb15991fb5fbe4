"""Salient spans and the four objectives."""

import numpy as np
import pytest
from conftest import EXAMPLES, run
from hypothesis import given
from hypothesis import strategies as st

from keyspan import Document
from keyspan.papers.generator import objectives
from keyspan.papers.generator.objectives import MASK, Passage, Salient
from keyspan.papers.generator.overlap import overlaps
from keyspan.text.analyser import Analyser
from keyspan.training.salient_spans import TfIdfSpans

WORDS = [f"w{number:04}" for number in range(5000)]


def numbered(spans=()):
    """Each span is given as its first word and its length."""
    places = [(6 * index, 6 * index + 5) for index in range(len(WORDS))]
    salient = [
        Salient(
            " ".join(WORDS[start : start + size]), [(places[start][0], places[start + size - 1][1])]
        )
        for start, size in spans
    ]
    return Passage("", " ".join(WORDS), places, salient)


def spans(document, corpus, count=30):
    find = TfIdfSpans.over([document, *map(Document, corpus)], Analyser("en"), count)
    return [keyphrase.phrase for keyphrase in find([document])[0]]


@pytest.mark.parametrize("objective", [objectives.recover_spans, objectives.predict_spans])
def test_spans_and_other_words_are_masked_at_their_rates(objective):
    passage = numbered([(start, 2) for start in range(0, 3000, 3)])
    left = objective(passage, np.random.default_rng(0), 0.8, 0.2).source.split()
    kept = np.isin(WORDS, left)
    first, second, other = kept[0:3000:3], kept[1:3000:3], [*kept[2:3000:3], *kept[3000:]]
    assert 1 - first.mean() == pytest.approx(0.8, abs=0.04)
    assert 1 - np.mean(other) == pytest.approx(0.2, abs=0.025)
    assert (first == second).all()
    assert left.count(MASK) == (~first).sum() + len(other) - sum(other)


def test_longer_span_is_masked_first():
    passage = numbered([(1, 1), (0, 3)])
    source = objectives.recover_spans(passage, np.random.default_rng(0), 1, 0).source
    assert source.startswith(f"{MASK} w0003 ")


def test_targets():
    passage, random = (
        Passage("Pumps", "Seals leak.", [], [Salient("b", []), Salient("a", [])]),
        None,
    )
    assert objectives.recover_spans(passage, random, 1, 1).target == "Pumps. Seals leak."
    assert objectives.predict_spans(passage, random, 1, 1).target == "b ; a"
    assert objectives.generate_title(passage, random) == ("Seals leak.", "Pumps")


def test_infilling_hides_three_tenths_in_poisson_spans():
    left = objectives.fill_in(numbered(), np.random.default_rng(0), 0.3, 3).source.split()
    numbers = [-1, *(int(word[1:]) for word in left if word != MASK), len(WORDS)]
    lengths = np.diff(numbers) - 1
    assert lengths.sum() == 1500
    assert lengths.sum() / left.count(MASK) == pytest.approx(3, abs=0.25)
    assert 1 - (lengths > 0).sum() / left.count(MASK) == pytest.approx(np.exp(-3), abs=0.03)


@given(st.integers(0, 40), st.integers(0, 1000))
def test_infilling_keeps_the_other_words_in_order(length, seed):
    passage = Passage("", " ".join(WORDS[:length]))
    source, target = objectives.fill_in(passage, np.random.default_rng(seed), 0.3, 3)
    kept = [word for word in source.split() if word != MASK]
    assert kept == sorted(set(kept))
    assert abs(len(kept) - 0.7 * length) <= 1
    assert target == passage.text


def test_salient_spans_follow_tf_idf_and_prefer_the_longer():
    document = Document("gear box of a pump, x rotor, rotor, pump")
    assert spans(document, ["pump", "pump seal"]) == ["rotor", "gear box", "pump"]
    assert spans(document, ["pump", "pump seal"], 1) == ["rotor"]
    assert spans(Document("big red gear box"), ["pump"]) == ["big red gear", "red gear box"]


def test_salient_span_may_hold_a_stop_word():
    assert spans(Document("the quality of service"), ["pump"]) == ["quality of service"]


def test_overlap_counts_phrases_and_words():
    gold = ("gear box", "rotor blade", "old age")
    document = Document("gear box, rotor blade tip", title="Old gear", keyphrases=gold)
    found = overlaps([document], TfIdfSpans.over([document, Document("old")], Analyser("en")), "en")
    assert found["titles"] == {"phrase_recall": 0, "word_recall": 0.25, "word_precision": 1}
    assert found["spans"] == {"phrase_recall": 0.5, "word_recall": 1, "word_precision": 0.833}


@pytest.mark.parametrize("spans", ["tfidf", "ranker"])
def test_preview_shows_what_the_model_would_see(networks, spans):
    arguments = ["--objective", "ssp", "--set", f"spans={spans}", "--from", networks["bart"]]
    shown = run("pretrain", EXAMPLES / "abstracts.jsonl", *arguments, "--preview", 1).stdout
    _, source, target = shown.strip().splitlines()
    assert "<mask>" in source
    assert "acoustic emission" in target.lower().removeprefix("target: ").split(" ; ")
