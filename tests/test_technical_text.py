"""Text as the authors of any field write it."""

import html
import json
import re

import pytest
from conftest import FIXTURES, json_lines, run
from hypothesis import given, settings
from hypothesis import strategies as st

import keyspan
from keyspan import Document


def found(text, k=10, **options):
    return [keyphrase.phrase.lower() for keyphrase in keyspan.load(**options).extract(text, k)]


def about(term):
    return (
        f"We studied {term} in twelve laboratories. Our review of {term} covers three decades, "
        f"and the evidence on {term} is still growing, although few countries have joined the work."
    )


def test_english_cases():
    cases = map(json.loads, (FIXTURES / "text-cases.jsonl").read_text("utf-8").splitlines())
    for case in (case for case in cases if "language" not in case):
        best = set(found(case["text"], case.get("within", 10)))
        gives, never, one_of = (
            {phrase.lower() for phrase in case.get(name, ())}
            for name in ("gives", "never", "one_of")
        )
        assert (gives - best, never & best, len(one_of & best)) == (set(), set(), bool(one_of))


@pytest.mark.parametrize(
    ("written", "term", "never"),
    [
        *[(f"{genus} albicans", None, "albicans") for genus in ("C.", "Ca.")],
        ("P.aeruginosa", None, "aeruginosa"),
        *[(term, None, term.split()[0]) for term in ("influenza A", "complex I", "cyclin D")],
        ("in vitro fertilisation", None, "vitro"),
        *[(term, None, None) for term in ("well logging", "solar still", "free will")],
        *[(term, None, None) for term in ("Al foil", "As contamination", "Down syndrome")],
        ("near infrared spectroscopy", None, "near"),
        *[(term, None, None) for term in ("HIV/AIDS", "Nd:YAG", "ZnO:Al", "PEDOT:PSS", "ALL")],
        *[(term, None, None) for term in ("Cr(VI)", "benzo[a]pyrene", "(R)-limonene")],
        *[(term, None, None) for term in ("poly(lactic acid)", "(NH4)2SO4", "[bmim][PF6]")],
        *[(term, None, None) for term in ("β-carotene", "Ca²⁺", "TiO₂", "5′-nucleotidase")],
        ("long period fibre Bragg grating sensors", None, None),
        (r"$\beta$-carotene", "β-carotene", "beta"),
        (r"Bi$_2$Se$_3$", "Bi2Se3", "bi"),
        (r"MoS_{2}", "MoS2", "mos"),
        (r"\emph{spin glasses}~\citep[p.~2]{edwards75}", "spin glasses", "edwards75"),
        (r"{\it spin} glasses", "spin glasses", "it"),
        (r"M\"{o}ssbauer spectroscopy", "Mössbauer spectroscopy", "ssbauer"),
        ("Fabry--Perot cavities", "Fabry–Perot cavities", "fabry"),
        ("TiO<inf>2</inf> films", "TiO2 films", "inf"),
        ("TiO&lt;sub&gt;2&lt;/sub&gt; films", "TiO2 films", "lt"),
        ('<span class="taxon">B. subtilis</span>', "B. subtilis", "taxon"),
        ("&beta;-carotene", "β-carotene", "beta"),
        ("asthma<sup>12,13</sup>", "asthma", "asthma12,13"),
    ],
)
def test_term_is_given_whole(written, term, never):
    best = found(about(written))
    assert (term or written).lower() in best
    if never:
        assert never.lower() not in best


def test_colour_codes_are_no_part_of_a_phrase_and_stay_in_the_text():
    text = "Replace the hydraulic \x1b[31mpump\x1b[0m today."
    [(document, [keyphrase])] = keyspan.load().pipe([text], k=1)
    assert (document.text, keyphrase.phrase) == (text, "hydraulic pump")


def test_spans_index_the_text_as_given():
    text = "<p>Uptake of CO<sub>2</sub> by <i>C. vulgaris</i> &amp; $\\alpha$-amylase.</p>"
    cut = {
        keyphrase.phrase: [text[span.start : span.end] for span in keyphrase.spans]
        for keyphrase in keyspan.extract(text)
    }
    assert cut["CO2"] == ["CO<sub>2</sub>"]
    assert cut["C. vulgaris"] == ["C. vulgaris"]
    assert cut["α-amylase"] == ["$\\alpha$-amylase"]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Filters cost $5 and gaskets cost $10", "gaskets"),
        ("drain oil\\water separator", "water"),
        ("if load < limit and bearings > two", "bearings"),
        ("bearings <b seized \\textit{ $", "bearings"),
    ],
)
def test_what_only_looks_like_markup_stays_text(text, term):
    assert keyspan.load().extract(text, vocabulary=[term])


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            [*"${}<>&;\\_^~ .(/:)", "sub", "<i>", "</sub>", "\\cite", "pump", "CO", "E"]
        )
    )
)
def test_broken_markup_is_no_error(pieces):
    text = "".join(pieces)
    for keyphrase in keyspan.extract(text):
        assert keyphrase.phrase
        assert all(0 <= span.start < span.end <= len(text) for span in keyphrase.spans)


@settings(max_examples=20)
@given(st.randoms(use_true_random=False))
def test_inline_markup_changes_no_phrase(abstracts, random):
    text = random.choice(abstracts).text
    styles = ["<i>{}</i>", "\\textbf{{{}}}", "<jats:sc>{}</jats:sc>", "{}", "{}"]
    marked = re.sub(
        r"(?<= )[a-z]+", lambda word: random.choice(styles).format(word[0]), html.escape(text)
    )
    assert found(marked) == found(text)


@pytest.mark.parametrize(
    "definition", ["atomic force microscopy (AFM)", "AFM (atomic force microscopy)"]
)
def test_abbreviation_and_long_form_are_one_keyphrase(definition):
    text = f"We imaged clay by {definition}. " + about("AFM")
    forms = {"AFM", "atomic force microscopy"}
    (keyphrase,) = [
        keyphrase for keyphrase in keyspan.extract(text, 50) if keyphrase.phrase in forms
    ]
    assert {keyphrase.phrase, *keyphrase.variants} == forms
    assert sorted(text[span.start : span.end] for span in keyphrase.spans) == [
        *["AFM"] * 4,
        max(forms),
    ]
    for unwanted in forms:
        assert forms.isdisjoint(
            keyphrase.phrase for keyphrase in keyspan.load().extract(text, exclude=[unwanted])
        )
    (line,) = json_lines(run("extract", "-", stdin=text).stdout)
    assert [list(keyphrase.variants)] == [
        keyphrase["variants"] for keyphrase in line["keyphrases"] if "variants" in keyphrase
    ]


def test_long_form_past_six_words_is_kept():
    long = "quick, easy, cheap, effective, rugged and safe"
    text = f"The {long} (QECERS) method is new. " + about("QECERS")
    assert {keyphrase.phrase: keyphrase.variants for keyphrase in keyspan.extract(text)}[
        "QECERS"
    ] == (long,)


def test_a_bracket_that_abbreviates_nothing_stays_apart():
    text = "We compared hospitals (NHS) at two temperatures (TS). " + about("hospitals")
    assert not any(keyphrase.variants for keyphrase in keyspan.extract(text, 50))


def test_acronym_is_not_the_ordinary_word():
    text = about("AIDS") + " Patients with AIDS were given hearing aids, and other aids too."
    spans = {keyphrase.phrase: keyphrase.spans for keyphrase in keyspan.extract(text, 50)}
    assert [text[span.start : span.end] for span in spans["AIDS"]] == ["AIDS"] * 4


@pytest.mark.parametrize(
    ("text", "gives", "never"),
    [
        (
            "Stressful life events and depression in adolescents",
            "stressful life events",
            "stressful",
        ),
        ("Carbon fibre composites for wind turbine blades", "wind turbine blades", "wind"),
        ("REPLACE GASKET W/ NEW", "gasket", "gasket w"),
        ("CRACKED BUCKET&STICK", "bucket", "bucket&stick"),
        (
            about("tillage") + " Tillage increases nitrate leaching.",
            "nitrate leaching",
            "increases",
        ),
    ],
)
def test_no_clause_and_no_lone_modifier(text, gives, never):
    assert gives in found(text)
    assert not any(never in (phrase, *phrase.split(" ")[1:-1]) for phrase in found(text))


def test_notes_gives_types_and_keeps_them_in_training(work_orders):
    notes = keyspan.load("notes")
    for model in (notes, keyspan.train(work_orders, base=notes, options={"trees": 5})):
        typed = {
            keyphrase.phrase: keyphrase.type
            for keyphrase in model.extract("replace cracked windscreen")
        }
        assert typed == {"replace": "action", "cracked": "problem", "windscreen": "item"}
    (line,) = json_lines(run("extract", "-", "-m", "notes", stdin="fix horn").stdout)
    assert {keyphrase["type"] for keyphrase in line["keyphrases"]} == {"action", "item"}


def test_command_adapts_with_no_labelled_input(save, tmp_path):
    corpus = save("notes.jsonl", "\n".join(json.dumps({"text": f"volute {n}"}) for n in range(5)))
    assert (
        "0 labelled and 5 unlabelled"
        in run("train", "--unlabelled", corpus, "-o", tmp_path / "a").stdout
    )
    assert keyspan.load(tmp_path / "a").extract(Document("volute casing"))
    assert "--unlabelled" in run("train", "-o", tmp_path / "b", status=2).stderr
