from dataclasses import replace

import pytest
from conftest import read, run

import keyspan

BEFORE, AFTER = "We study pumps.", "The rest of the paper explains how we did so, and why."


@pytest.mark.parametrize(
    "listed",
    [
        "\nKeywords: heat capacity; ionic liquid; CO2\n",
        "\nKey words: heat capacity, ionic liquid, CO2.\n",
        "\nIndex Terms—heat capacity, ionic\nliquid, CO2.\n",
        "\r\nKEYWORDS\r\nheat capacity, ionic liquid,\r\nCO2\r\n",
        "\n\nKeywords:\nheat capacity\nionic liquid\nCO2\n\n",
        "\nKeywords heat capacity · ionic liquid · CO2\n",
        "\n\nKeywords\n\nheat capacity, ionic liquid, CO2\n\n",
        "\n**Keywords:** heat capacity, ionic liq-\nuid, and CO2\n",
        " Keywords: heat capacity, ionic liquid, CO2. ",
    ],
)
def test_list_is_taken_out_and_offsets_hold(listed):
    text = BEFORE + listed + AFTER
    (labelled,) = read([text], embedded_keywords="label")
    assert labelled.keyphrases == ("heat capacity", "ionic liquid", "CO2")
    assert labelled.text.split() == f"{BEFORE} {AFTER}".split()
    assert labelled.text.index(AFTER) == text.index(AFTER)
    (stripped,) = read([text], embedded_keywords="strip")
    assert (stripped.text, stripped.keyphrases) == (labelled.text, None)
    assert read([text])[0].text == text


@pytest.mark.parametrize(
    "text",
    [
        "Keywords are short phrases, chosen by authors.",
        "We rank the\nkeywords. Then we stop, and rest.",
        "Keyword-based search, and its limits",
        "Users type three keywords: one, two and three.",
    ],
)
def test_prose_about_keywords_stays(text):
    assert read([text], embedded_keywords="label") == [keyspan.Document(text, "1")]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Nous étudions les pompes.\nMots-clés : pompe, étanchéité", ("pompe", "étanchéité")),
        ("Wir messen Pumpen. Schlüsselwörter: Pumpe; Dichtung.", ("Pumpe", "Dichtung")),
        ("我们研究液压泵。关键词：液压泵；故障诊断", ("液压泵", "故障诊断")),
    ],
)
def test_a_heading_in_another_language_gives_labels(text, labels):
    assert read([text], embedded_keywords="label")[0].keyphrases == labels


LAYOUTS = {
    "a line": lambda text, gold: f"{text}\nKeywords: {', '.join(gold)}",
    "first": lambda text, gold: f"KEY WORDS: {'; '.join(gold).upper()}\n\n{text}",
    "run on": lambda text, gold: f"{text} keywords : {' '.join(gold)}",
    "full stops": lambda text, gold: f"{text}\nKeywords: {'. '.join(gold).title()}.",
    "twice": lambda text, gold: f"Keywords: {gold[0]}\n\n{text}\nIndex Terms—{', '.join(gold)}",
    "markup": lambda text, gold: f"{text}\n<b>Keywords:</b> {' / '.join(gold)}",
    "unknown heading": lambda text, gold: f"{text}\nAnahtar kelimeler: {', '.join(gold)}",
    "no heading": lambda text, gold: f"{text}\n{'; '.join(reversed(gold))}",
}


def with_lists(documents, layout=LAYOUTS["a line"]):
    return [replace(paper, text=layout(paper.text, paper.keyphrases)) for paper in documents]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("protocol", ["generation", "candidates"])
def test_a_list_of_the_gold_does_not_change_the_score(abstracts, layout, protocol):
    model = keyspan.load(method="tfidf")
    with pytest.warns(keyspan.KeyspanWarning, match="Stripped .* of 4 of the documents"):
        scores = model.evaluate(with_lists(abstracts, LAYOUTS[layout]), protocol).scores
    assert scores == model.evaluate(abstracts, protocol).scores


def test_a_list_of_the_gold_does_not_change_the_model(abstracts):
    with pytest.warns(keyspan.KeyspanWarning, match="Stripped"):
        model = keyspan.train(with_lists(abstracts), valid=with_lists(abstracts))
    clean = keyspan.train(abstracts, valid=abstracts)
    assert model.training == clean.training
    assert list(model.pipe(abstracts)) == list(clean.pipe(abstracts))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "pump seal, drive belt",
        "Parts: pump seal, drive belt",
        f"{AFTER} {AFTER} {AFTER} We looked at the pump seal and drive belt.",
        f"{BEFORE} The pump seal and the drive belt leak.\nKeywords: hydraulics, wear, oil",
    ],
)
def test_gold_that_is_part_of_the_text_stays(text):
    labelled = [{"text": text, "keyphrases": ["pump seal", "drive belt"]}]
    scores = keyspan.load().evaluate(labelled).scores
    assert scores == keyspan.load().evaluate(read(labelled, embedded_keywords="keep")).scores
    assert scores["present_recall@5"] > 0


def test_train_and_evaluate_say_that_they_strip_unless_told_what_to_do(save, tmp_path):
    gold = save("a.csv", 'text,keyphrases\n"The pump seal leaks.\nKeywords: pump seal",pump seal\n')
    for command in (["evaluate", gold], ["train", gold, "-o", tmp_path / "model"]):
        assert "--embedded-keywords keep" in run(*command).stderr
    for choice in ("strip", "keep"):
        assert "Stripped" not in run("evaluate", gold, "--embedded-keywords", choice).stderr


def test_predictions_that_were_read_off_the_list_are_refused(abstracts, save, tmp_path):
    model, listing = keyspan.load(), with_lists(abstracts)
    with pytest.raises(keyspan.InputError, match="read off that list"):
        keyspan.evaluate(model.pipe(listing))
    as_they_are = keyspan.evaluate(model.pipe(read(listing, embedded_keywords="keep")))
    clean = keyspan.evaluate(model.pipe(abstracts))
    assert as_they_are.scores["present_precision@5"] > clean.scores["present_precision@5"]

    gold = save("a.csv", 'text,keyphrases\n"The pump seal leaks.\nKeywords: pump seal",pump seal\n')
    run("extract", gold, "-o", tmp_path / "out.jsonl")
    refused = run("evaluate", gold, "--predictions", tmp_path / "out.jsonl", status=1)
    assert "--embedded-keywords strip" in refused.stderr


def test_folder_of_papers_is_a_training_set(save, tmp_path, abstracts):
    for document in abstracts:
        save(
            f"papers/{document.id}.txt",
            f"{document.text}\n\nKeywords: {'; '.join(document.keyphrases)}\n",
        )
    save("papers/letter.txt", "A letter about pumps.")
    arguments = tmp_path / "papers", "--embedded-keywords", "label"
    assert "4 labelled and 1 unlabelled" in run("train", *arguments, "-o", tmp_path / "m").stdout
    scored = run("evaluate", *arguments)
    assert "4 documents" in scored.stdout
    assert "'letter.txt'" in scored.stderr
