"""--exclude and --vocabulary."""

import textwrap

import pytest
from conftest import json_lines, run

import keyspan

TEXT = "HYD PUMPS leak; hydraulic-pump out of service. Hydraulic, pump. Fit the fitting."


def matches(vocabulary, text=TEXT, **options):
    found = keyspan.load().extract(text, vocabulary=vocabulary, **options)
    return {
        (keyphrase.label, keyphrase.type): [text[s.start : s.end] for s in keyphrase.spans]
        for keyphrase in found
    }


def test_excluded_phrase_gives_way_to_the_next_best(abstracts):
    model = keyspan.load()
    usual = [keyphrase.phrase for keyphrase in model.extract(abstracts[0], 6)]
    found = model.extract(abstracts[0], 5, exclude=["Centrifugal-Pump"])
    assert [keyphrase.phrase for keyphrase in found] == [
        phrase for phrase in usual if phrase != "centrifugal pumps"
    ]


def test_absent_phrases_can_be_excluded(work_orders):
    found = keyspan.train(work_orders).extract(
        "horn not working", 0, 9, exclude=["electrical faults"]
    )
    assert found
    assert "electrical fault" not in [keyphrase.phrase for keyphrase in found]


@pytest.mark.parametrize(
    ("listed", "written", "same"),
    [
        ("system engineering", "systems engineering", True),
        ("systems engineering", "System-Engineering", True),
        ("data set", "datasets", True),
        ("dataset", "data set", True),
        ("IL 6", "IL-6", True),
        ("cobalt", "cobalt ion", False),
        ("pump seal", "seal pump", False),
    ],
)
def test_exclusions_vocabularies_and_labels_agree_on_the_same_phrase(listed, written, same):
    model = keyspan.load(method="textrank")
    assert model.extract(written)[0].phrase == written
    assert (
        written not in [keyphrase.phrase for keyphrase in model.extract(written, exclude=[listed])]
    ) == same
    assert (
        written in [keyphrase.phrase for keyphrase in model.extract(written, vocabulary=[listed])]
    ) == same
    labelled = keyspan.Document(written, keyphrases=(listed,))
    assert (model.evaluate([labelled], "candidates").scores["recall"] == 100) == same


def test_vocabulary_gives_every_match_and_nothing_else(save):
    table = (
        "Phrase,Variants,Type\nhydraulic pump,hyd pump; h/p,Item\nunserviceable,out of service,"
        "Problem\nfit,,Solution\nfitting,,Item\ngearbox,,Item\n"
    )
    assert matches(save("terms.csv", table)) == {
        ("hydraulic pump", "Item"): ["HYD PUMPS", "hydraulic-pump"],
        ("unserviceable", "Problem"): ["out of service"],
        ("fit", "Solution"): ["Fit"],
        ("fitting", "Item"): ["fitting"],
    }


def test_vocabulary_is_not_cut_at_ten():
    terms = [f"part{letter}" for letter in "abcdefghijklmn"]
    assert len(matches(terms, " ".join(terms))) == 14
    assert len(matches(terms, " ".join(terms), k=3)) == 3


@pytest.mark.parametrize(
    "term",
    ["poly(ethylene glycol)", "St. Venant principle", "ISO 14001-2", "a b c d e f g h", "C++"],
)
def test_any_term_matches_as_it_is_spelled(term):
    assert matches([term], f"See, {term}, here.") == {(term, None): [term]}


def test_nestor_vocabulary(data):
    found = matches(data / "maintenance/nestor-vocab-1g.csv", "repl hyd hose")
    assert found[("replace", "S")] == ["repl"]


def test_files_on_the_command_line(save):
    terms, unwanted = save("terms.txt", "\ufeffpump\r\n\r\nleak\r\n"), save("no.txt", "leaks\n")
    output = run("extract", "-", "--vocabulary", terms, "--exclude", unwanted, stdin=TEXT).stdout
    (found,) = json_lines(output)[0]["keyphrases"]
    assert (found["phrase"], found["label"], found["type"]) == ("PUMPS", "pump", None)


@pytest.mark.parametrize(
    ("content", "message"), [("", "no phrases"), ("pump,Item\nleak,Problem\n", "Add the header")]
)
def test_unusable_vocabulary_is_refused(save, content, message):
    with pytest.raises(keyspan.InputError, match=message):
        matches(save("terms.csv", content))


def test_prose_is_no_vocabulary(save, abstracts):
    for text in (abstracts[0].text, textwrap.fill(abstracts[0].text)):
        with pytest.raises(keyspan.InputError, match=r"terms\.txt, line \d+: .*running text"):
            matches(save("terms.txt", text))


def test_nestors_two_files_work_together(save):
    header = "tokens,NE,alias,notes,score\n"
    words = save("1g.csv", header + "rh,I,right_hand,,\nnil,P,no,,\n")
    phrases = save("2g.csv", header + "right_hand engine,I,right_engine,,\n")
    files = ["--vocabulary", phrases, "--vocabulary", words]
    [result] = json_lines(run("extract", "-", *files, stdin="Replace RH engine, NO START").stdout)
    found = {keyphrase["label"]: keyphrase["phrase"] for keyphrase in result["keyphrases"]}
    assert found == {"right_engine": "RH engine"}
