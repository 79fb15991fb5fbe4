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


def test_train_and_evaluate_warn_of_gold_in_the_text(save, tmp_path):
    gold = save("a.csv", 'text,keyphrases\n"The pump seal leaks.\nKeywords: pump seal",pump seal\n')
    for command in (["evaluate", gold], ["train", gold, "-o", tmp_path / "model"]):
        assert "inflates scores" in run(*command).stderr
        assert "inflates" not in run(*command, "--embedded-keywords", "strip").stderr


def test_folder_of_papers_is_a_training_set(save, tmp_path, abstracts):
    for one in abstracts:
        save(f"papers/{one.id}.txt", f"{one.text}\n\nKeywords: {'; '.join(one.keyphrases)}\n")
    save("papers/letter.txt", "A letter about pumps.")
    arguments = tmp_path / "papers", "--embedded-keywords", "label"
    assert "4 labelled and 1 unlabelled" in run("train", *arguments, "-o", tmp_path / "m").stdout
    scored = run("evaluate", *arguments)
    assert "4 documents" in scored.stdout
    assert "'letter.txt'" in scored.stderr
