"""What is one term, for vocabularies, exclusions, `terms`, `themes` and lemmas alike."""

import pytest
from conftest import run
from hypothesis import given
from hypothesis import strategies as st

import keyspan

FILLER = "We report on the results of our work, and we discuss what they may mean for later work."


def matches(text, vocabulary, **options):
    found = keyspan.extract(text, vocabulary=vocabulary, **options)
    return {
        keyphrase.label: [text[span.start : span.end] for span in keyphrase.spans]
        for keyphrase in found
    }


def terms(texts):
    return {term.term: term for term in keyspan.find_terms(texts)}


@pytest.mark.parametrize(
    ("term", "other"),
    [
        ("radiation", "radiator"),
        ("alternator", "alternative"),
        ("generator", "generation"),
        ("operation", "operator"),
        ("coupling", "couple"),
        ("bearing", "bears"),
        ("housing", "house"),
        ("winding", "wind"),
        ("container", "contains"),
        ("author", "authorization"),
        ("federation", "federal"),
        ("news", "new"),
    ],
)
def test_words_of_one_stem_are_different(term, other):
    assert matches(f"The {other} is here.", [term]) == {}
    assert matches(f"The {term} is here.", [other]) == {}
    assert matches(f"The {other} is by the {term}.", [term]) == {term: [term]}


@pytest.mark.parametrize(
    ("term", "written"),
    [
        ("bearing", "Bearings"),
        ("leak", "LEAKING"),
        ("replace", "replaced"),
        ("battery", "batteries"),
        ("appendix", "appendices"),
        ("data set", "datasets"),
        ("oring", "O-rings"),
        ("change out", "changed out"),
        ("café", "cafe\u0301s"),
        ("ONNX", "onnx"),
        ("GPU", "GPUs"),
    ],
)
def test_inflection_case_spacing_and_unicode_form_change_nothing(term, written):
    assert matches(f"See the {written} here.", [term], language="en") == {term: [written]}


def test_other_languages_join_inflections_and_part_derivations():
    found = matches("Les générateurs et la génération", ["générateur"], language="fr")
    assert found == {"générateur": ["générateurs"]}
    found = matches("Die Dichtungen der Pumpen sind dicht", ["Dichtung", "Pumpe"], language="de")
    assert found == {"Dichtung": ["Dichtungen"], "Pumpe": ["Pumpen"]}
    assert matches("Замена подшипников", ["подшипник"]) == {"подшипник": ["подшипников"]}


def test_a_keyphrase_has_only_the_spans_of_its_own_term():
    text = "The radiator is blocked. A new radiator stops the radiation."
    [radiator] = [found for found in keyspan.extract(text) if found.lemma == "radiator"]
    assert {text[span.start : span.end] for span in radiator.spans} == {"radiator"}


def test_an_acronym_is_not_a_word():
    genes = ["WAS", "SET", "CAT", "TP53"]
    assert matches("The dose was set for each cat.", genes) == {}
    assert matches("Both SET and CAT were silenced.", genes) == {"SET": ["SET"], "CAT": ["CAT"]}
    assert matches("People with AIDS need care.", ["aid"]) == {}
    assert matches("Give 10 mg of Mg daily.", ["Mg"]) == {"Mg": ["Mg"]}


def test_a_list_in_capitals_holds_words():
    found = matches("pump leaking oil", ["PUMP", "HOSE", "OIL", "SEAL"])
    assert found == {"PUMP": ["pump"], "OIL": ["oil"]}


@pytest.mark.parametrize(
    ("excluded", "text", "left"),
    [
        ("AIDS", "Hearing loss and aids", True),
        ("AIDS", "Care for AIDS", False),
        ("aids", "Care for AIDS", True),
        ("aid", "WORN AIDS", False),
    ],
)
def test_an_exclusion_tells_an_acronym_from_a_word(excluded, text, left):
    def has_aids(**options):
        found = keyspan.extract(text, max_words=1, **options)
        return "aids" in [keyphrase.phrase.lower() for keyphrase in found]

    assert (has_aids(), has_aids(exclude=[excluded])) == (True, left)


def test_an_abbreviation_is_its_long_form_only_where_it_is_defined():
    defined = "Transport Layer Security (TLS) is old. TLS is fast."
    term = "transport layer security"
    assert matches(defined, [term]) == {term: ["Transport Layer Security", "TLS", "TLS"]}
    assert matches("TLS is fast.", [term]) == {}
    found = terms([defined, defined, "We use TLS here."])
    assert "tls" not in found
    assert (found[term].documents, found[term].variants) == (2, ("tls",))


def test_themes_count_no_unit_as_an_element_and_no_abbreviation_twice():
    defining = f"Serum magnesium (Mg) was low. Mg and magnesium uptake matter. {FILLER}"
    dosing = f"Patients took 1000 mg of vitamin C. The mg dose rose with vitamin C. {FILLER}"
    keywords = ["health technology assessment (HTA)", "health technology assessment", "HTA"]
    papers = [{"text": defining, "keywords": keywords[::2]}] * 6
    papers += [{"text": dosing, "keywords": keywords[1:2]}] * 5
    report = keyspan.find_themes(papers, author_keywords=True)
    counts = {phrase.phrase: phrase.documents for phrase in report.phrases}
    assert (counts["magnesium"], counts["health technology assessment"]) == (6, 11)
    assert not {"Mg", "HTA", keywords[0]} & set(counts)


def test_no_figure_rests_on_a_guessed_short_form(data):
    source = data / "maintenance/excavators.csv"
    orders = list(keyspan.read(source, text_field="OriginalShorttext"))
    hydraulic = terms(orders)["hydraulic"]
    assert "hyd" in hydraulic.guessed
    words = [set(order.text.lower().replace("-", " ").split()) for order in orders]
    assert hydraulic.documents < 1.2 * sum(bool(own & {"hydraulic", "hydraulics"}) for own in words)
    phrases = keyspan.find_themes(orders, by="Asset").phrases
    assert not [phrase for phrase in phrases if "shd" in phrase.variants]
    assert sum(phrase.documents for phrase in phrases if phrase.phrase.startswith("shroud")) < 15


def test_a_list_of_terms_matches_no_guess_until_it_is_confirmed(save):
    header = "term,score,documents,variants,guessed\n"
    guessed, confirmed = (
        save(f"{n}.csv", f"{header}light,1,1,lhs,{cell}\n") for n, cell in enumerate(["lhs", ""])
    )
    assert (matches("lhs track", guessed), matches("lhs track", confirmed)) == (
        {},
        {"light": ["lhs"]},
    )


def test_one_list_has_one_spelling_of_a_name():
    text = f"ONNX export fails. We convert it to onnx, and ONNX loads it with onnx. {FILLER * 2}"
    assert [found.lemma for found in keyspan.extract(text, 30)].count("onnx") == 1


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Heat pumps", "heat pump"),
        ("heat-pumps", "heat pump"),
        ("NEURAL NETWORKS", "neural network"),
        ("degrees of freedom", "degree of freedom"),
        ("machine learning", "machine learning"),
        ("invasive species", "invasive species"),
        ("Kubernetes", "kubernetes"),
        ("new AIDS vaccines", "new AIDS vaccine"),
        ("leaking", "leak"),
    ],
)
def test_lemmas(text, lemma):
    assert [found.lemma for found in keyspan.extract(text, vocabulary=[text])] == [lemma]


@given(
    st.lists(
        st.sampled_from(["fuel", "pump", "valve", "battery", "gas", "box"]), min_size=2, max_size=3
    ),
    st.sampled_from([str.upper, str.title, str.lower]),
    st.sampled_from(" -"),
)
def test_every_spelling_of_a_term_has_its_lemma(words, case, gap):
    plural = {"battery": "batteries", "gas": "gases", "box": "boxes"}.get(
        words[-1], f"{words[-1]}s"
    )
    text = case(gap.join([*words[:-1], plural]))
    [found] = keyspan.extract(text, vocabulary=[" ".join(words)], language="en")
    assert found.lemma == " ".join(words)


def test_the_command_gives_an_abbreviation_its_long_forms_lemma():
    text = "Neural networks (NNs) learn. NNs are big, and NNs are slow."
    assert '"lemma": "neural network"' in run("extract", "-", "-k", 1, stdin=text).stdout


@pytest.mark.parametrize(
    ("text", "vocabulary"),
    [
        ("The TCP/IP stack failed.", ["TCP", "IP", "TCP/IP"]),
        ("Measured by GC/MS.", ["GC", "MS"]),
        ("减速机齿轮箱异响，电动机轴承座松动。", ["齿轮", "轴承", "齿轮箱"]),
    ],
)
def test_a_term_inside_a_compound_is_found(text, vocabulary):
    assert matches(text, vocabulary) == {term: [term] for term in vocabulary}


def test_pieces_of_two_chinese_words_are_no_term():
    assert matches("这种材料能够承受很大的压力。", ["够承", "力", "材"]) == {"力": ["力"]}


def test_a_language_that_is_matched_poorly_says_so():
    with (
        pytest.warns(keyspan.KeyspanWarning, match="not supported"),
        pytest.warns(keyspan.KeyspanWarning, match="Terms in Korean may be missed"),
    ):
        assert matches("펌프에서 기름이 샙니다", ["펌프"], language="ko") == {"펌프": ["펌프에서"]}


def labels(text, vocabulary, **options):
    return {found.label for found in keyspan.extract(text, vocabulary=vocabulary, **options)}


def test_irregular_forms_and_rare_plurals_are_the_term():
    verbs = ["wear", "break", "stick", "tear", "freeze", "bend", "run"]
    assert labels("Seal worn, bolt broke, stuck, torn, frozen, bent. Ran it.", verbs) == set(verbs)
    nouns = ["clinic", "inhaler", "adenoma", "diagnosis"]
    assert labels("clinics, inhalers, adenomas and diagnoses", nouns) == set(nouns)
    assert labels("the left spoke is on the ground", ["leave", "speak", "grind"]) == set()


def test_a_german_noun_in_er_is_its_own_word():
    text = "Wegen der Lüfter liest der Spieler die Zähler ab, zwei Schrauben fehlen."
    vocabulary = ["Weg", "Luft", "Spiel", "Zahl", "Fehler", "Zähler"]
    assert labels(text, vocabulary, language="de") == {"Zähler"}


def test_an_abbreviation_that_the_document_defines_otherwise_is_another_term():
    vocabulary = [{"phrase": "confidence interval", "variants": ["CI"]}, "in-patient"]
    assert labels("In patients with cochlear implants (CI), the CI helps.", vocabulary) == set()
    assert labels("The CI was wide.", vocabulary) == {"confidence interval"}
