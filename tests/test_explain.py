"""--explain."""

import csv
import io
from dataclasses import replace

import pytest
from conftest import EXAMPLES, json_lines, run

import keyspan


def reasons(model, text, phrase, **options):
    found = {
        keyphrase.phrase: keyphrase
        for keyphrase in model.extract(text, 100, explain=True, **options)
    }
    return {reason.feature: reason.effect for reason in found[phrase].why}


def test_repeats_are_the_reason_for_a_repeated_phrase(abstracts):
    text = abstracts[1].text + " See the impeller." * 6
    assert reasons(keyspan.load(), text, "impeller")["how often it occurs"] > 0


def test_a_low_score_has_reasons_against_it(abstracts):
    worst = keyspan.extract(abstracts[0], 1000, explain=True)[-1]
    assert worst.why[0].effect < 0


def test_an_absent_phrase_is_explained(work_orders):
    [found] = keyspan.train(work_orders).extract("beacon not working", 0, 1, explain=True)
    assert any("training" in reason.feature and reason.effect > 0 for reason in found.why)


def test_a_match_is_explained_by_the_vocabulary():
    why = reasons(keyspan.load(), "Both pumps leak.", "pumps", vocabulary=["pump"])
    assert why == {"being in the vocabulary": 1}


def test_no_reasons_unless_asked(abstracts):
    plain, explained = (keyspan.extract(abstracts[0], explain=explain) for explain in (False, True))
    assert plain == [replace(keyphrase, why=()) for keyphrase in explained]


@pytest.mark.parametrize("kind", ["jsonl", "csv", "table", "html"])
def test_every_format_shows_the_reasons(abstracts, kind):
    why = keyspan.extract(abstracts[0], 1, explain=True)[0].why
    arguments = ["extract", EXAMPLES / "abstracts.jsonl", "-k", 1, "--format", kind, "--explain"]
    output = run(*arguments).stdout
    if kind == "jsonl":
        expected = [{"feature": reason.feature, "effect": reason.effect} for reason in why]
        assert json_lines(output)[0]["keyphrases"][0]["why"] == expected
    else:
        shown = next(csv.DictReader(io.StringIO(output)))["why"] if kind == "csv" else output
        assert why[0].feature in " ".join(shown.split())
