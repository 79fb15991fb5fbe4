"""Other languages than English: detection, analysis, the bundled weights and dictionary forms."""

import json
import unicodedata

import pytest
from conftest import FIXTURES, json_lines, phrases, run
from servers import started

import keyspan

FRENCH = (
    "Les pompes centrifuges perdent leur rendement avec la cavitation. Nous mesurons la "
    "cavitation dans une pompe centrifuge et dans ses joints d'étanchéité."
)
GERMAN = (
    "Die Wärmepumpen verlieren bei Frost an Leistung. Wir messen die Leistung von zwei "
    "Wärmepumpen im Altbau und vergleichen die Ergebnisse mit dem Neubau."
)
ENGLISH = (
    "Centrifugal pumps lose head through cavitation. We measure the cavitation in centrifugal "
    "pumps and in their mechanical seals over a year of service."
)
CHINESE = "液压泵的密封件已经更换。我们研究液压泵的故障诊断方法。"


def test_the_cases_in_other_languages():
    cases = json_lines((FIXTURES / "text-cases.jsonl").read_text("utf-8"))
    for case in (case for case in cases if "language" in case):
        found = phrases(case["text"], case["within"])
        assert found == phrases(case["text"], case["within"], language=case["language"])
        assert set(case["gives"]) <= set(found)
        assert not set(case["never"]) & {phrase.lower() for phrase in found}


@pytest.mark.parametrize(("language", "floor"), [("fr", 27.5), ("de", 20.5), ("zh", 29)])
def test_the_bundled_model_keeps_its_accuracy(corpus, language, floor):
    scores = keyspan.load().evaluate(corpus(f"languages/{language}-test"), "extraction").scores
    assert scores["f1@5"] > floor


def test_each_document_of_a_mixed_corpus_is_read_in_its_own_language(save):
    texts = {"fr": FRENCH, "en": ENGLISH, "zh": CHINESE, "de": GERMAN}
    source = save(
        "mixed.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts.values())
    )
    result = run("extract", source)
    assert "Warning" not in result.stderr
    for (language, text), line in zip(texts.items(), json_lines(result.stdout), strict=True):
        assert [keyphrase["phrase"] for keyphrase in line["keyphrases"]] == phrases(
            text, 10, language=language
        )


def test_a_long_text_is_not_judged_by_its_opening():
    paper = " ".join([FRENCH] * 3 + [ENGLISH] * 50)
    assert keyspan.extract(paper) == keyspan.load(language="en").extract(paper)


def test_a_short_note_takes_the_language_of_its_file(save):
    notes = ["Pumpe undicht", "Die Dichtung wurde an der Pumpe gewechselt", "Motor läuft nicht an"]
    table = keyspan.read(save("notes.csv", "\n".join(["text", *notes])))
    model, german = keyspan.load(), keyspan.load(language="de")
    assert [found for _, found in model.pipe(table)] == list(map(german.extract, notes))


@pytest.mark.parametrize(
    ("others", "note", "language"),
    [
        (ENGLISH, "Die Dichtung der Pumpe ist undicht und muss ersetzt werden", "de"),
        (ENGLISH, "LA POMPE FUIT ET LE JOINT EST A REMPLACER", "fr"),
        (ENGLISH, "Wyciek oleju z łożyska wału głównego", "pl"),
        (ENGLISH, "Müller pump replaced", "en"),
        (GERMAN, "The pump seal is leaking and must be replaced", "en"),
        (GERMAN, "Pumpe undicht", "de"),
        ("Утечка масла из подшипника главного вала. " * 4, CHINESE, "zh"),
    ],
)
def test_a_note_leaves_the_language_of_its_file_on_clear_evidence(others, note, language, save):
    lines = [json.dumps({"text": text}) for text in (others, others, note)]
    *_, (_, found) = keyspan.load().pipe(keyspan.read(save("notes.jsonl", "\n".join(lines))))
    assert found == keyspan.extract(note, language=language)


@pytest.mark.parametrize(
    ("title", "text", "language"),
    [
        ("Завод Северный", "Replaced the hydraulic pump seal.", "en"),
        ("北京第一工厂", "Hydraulic pump seal", "en"),
        ("", "Hydraulic pump seal replaced at Завод Северный", "en"),
        ("Fault diagnosis of the seals of hydraulic pumps by acoustic emission", CHINESE, "zh"),
    ],
)
def test_a_name_or_a_title_in_another_script_does_not_decide(title, text, language):
    document = keyspan.Document(text, title=title)
    assert keyspan.extract(document) == keyspan.extract(document, language=language)


@pytest.mark.parametrize("text", [FRENCH, GERMAN, "Étanchéité dégradée, rotor déséquilibré"])
def test_decomposed_unicode_gives_the_same_phrases(text):
    decomposed = phrases(unicodedata.normalize("NFD", text))
    assert [unicodedata.normalize("NFC", phrase) for phrase in decomposed] == phrases(text)


def test_terse_english_notes_are_english_even_alone(corpus):
    notes = [order.text for order in corpus("maintenance/maintnorm")]
    assert list(keyspan.load().pipe(notes)) == list(keyspan.load(language="en").pipe(notes))


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [
        ("zh", CHINESE, "液压泵"),
        ("zh", "液压泵 的 密封件 已经 更换 。", "密封件"),
        ("zh", "😀 基于<i>LSTM</i>的故障诊断（FD）方法", "故障诊断"),
        ("ja", "油圧ポンプのシールを交換しました。", "油圧ポンプ"),
        ("it", "Studiamo il riconoscimento della voce e le reti neurali.", "reti neurali"),
    ],
)
def test_spans_index_the_text_as_given(language, text, term):
    found = {
        keyphrase.phrase: keyphrase.spans[0]
        for keyphrase in keyspan.extract(text, language=language)
    }
    assert text[found[term].start : found[term].end] == term


def test_inflected_phrases_share_their_dictionary_form():
    def lemmas(text, language):
        return {keyphrase.lemma for keyphrase in keyspan.extract(text, language=language)}

    assert "pompe centrifuge" in lemmas("les pompes centrifuges", "fr") & lemmas(FRENCH, "fr")
    assert lemmas("die Pumpen", "de") == lemmas("die Pumpe", "de") == {"Pumpe"}
    assert lemmas("Centrifugal Pumps", "en") == {"centrifugal pump"}


def test_vocabularies_terms_and_the_workbench_know_chinese(save, tmp_path):
    found = keyspan.load().extract(CHINESE, vocabulary=["故障诊断方法", "液压泵", "电机"])
    assert {keyphrase.label: len(keyphrase.spans) for keyphrase in found} == {
        "液压泵": 2,
        "故障诊断方法": 1,
    }
    notes = ["液压泵漏油", "更换液压泵", "液压泵有噪声", "电机过热"]
    assert keyspan.find_terms(notes)[0].term == "液压泵"
    with started("annotate", tmp_path / "p", save("a.csv", "\n".join(["text", *notes]))) as server:
        server.decide("液压泵", "Item")
        assert server.totals("Item") == {"液压泵": server.count(search="液压")} == {"液压泵": 3}


def test_training_finds_the_language_and_starts_from_its_weights(corpus):
    model = keyspan.train(corpus("languages/fr-train")[:12], options={"trees": 5, "absent": 0})
    assert model.language == "fr"
    assert "cavitation" in [keyphrase.phrase for keyphrase in model.extract(FRENCH)]


@pytest.mark.parametrize(
    ("text", "named", "gives_phrases"),
    [
        ("ระบบประมวลผลภาษาธรรมชาติสำหรับภาษาไทย", "Thai", False),
        ("자연어 처리는 인공지능의 한 분야이다. 자연어 처리 기술은 번역에 쓰인다.", "Korean", True),
    ],
)
def test_an_unsupported_language_is_named(text, named, gives_phrases):
    with pytest.warns(keyspan.KeyspanWarning) as said:
        assert bool(phrases(text)) == gives_phrases
    assert any(named in str(warning.message) for warning in said)


def test_a_wrong_language_gets_a_warning():
    with pytest.warns(keyspan.KeyspanWarning, match="language='zh'"):
        assert phrases(CHINESE, language="en") == []
    with pytest.warns(keyspan.KeyspanWarning, match="language='de'"):
        assert phrases(GERMAN, language="en")


@pytest.mark.parametrize(
    ("language", "text", "lemma"),
    [
        ("fr", "données structurées", "donnée structuré"),
        ("es", "tierras cultivadas", "tierra cultivado"),
        ("de", "annotierte Texte", "annotiert Text"),
    ],
)
def test_a_participle_is_not_turned_into_an_infinitive(language, text, lemma):
    [found] = keyspan.load(language=language).extract(text, vocabulary=[text])
    assert found.lemma == lemma


def test_english_function_words_in_another_language_are_no_phrases():
    text = "Die Firewall filtert Pakete. " + "This is the chain to add to the table. " * 5
    assert not {"the", "to", "this"} & {
        keyphrase.phrase.lower() for keyphrase in keyspan.extract(text, 30, language="de")
    }
