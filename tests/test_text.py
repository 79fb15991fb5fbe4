"""What can and cannot be a phrase."""

import re
import unicodedata

import pytest
from conftest import phrases
from hypothesis import given
from hypothesis import strategies as st

import keyspan
from keyspan import Document

FILLER = " It is so, and it was so, as it will be." * 4  # makes a text longer than a note


@pytest.mark.parametrize(
    "token",
    [
        *("COVID-19", "IL-6", "C++", "C#", "CO2", "1-butyl-3-methylimidazolium", "L/H", "AI"),
        *("1,2-dichloroethane", "N,N-dimethylformamide", "Ca(OH)2", "Node.js", "o-ring", "R&D"),
        *("IT", "802.11b", "state-of-the-art", "L.H"),
    ],
)
def test_technical_token_stays_whole(token):
    assert phrases(f"This is about {token}, and no more.") == [token]


@pytest.mark.parametrize(
    "contact",
    [
        *("+1 (555) 123-4567", "555-123-4567", "020 7946 0958", "555.123.4567", "1-800-FLOWERS"),
        *("https://example.com/a-b?c=d", "www.example.org", "example.com/pumps"),
        *("first.last@example.com", "10.1000/xyz123", "<id>"),
    ],
)
def test_contact_details_are_no_phrases(contact):
    assert sorted(phrases(f"piston {contact} gasket{FILLER}")) == ["gasket", "piston"]


@pytest.mark.parametrize("gap", [", ", ". ", "; ", " (", " - ", " the ", "\n\n", "\t", "/", " 🙂 "])
def test_phrase_never_crosses_a_gap(gap):
    assert sorted(phrases(f"piston{gap}gasket.{FILLER}")) == ["gasket", "piston"]


def test_phrase_never_runs_from_title_into_text():
    assert sorted(phrases(Document("gasket", title="Piston"))) == ["Piston", "gasket"]


def test_line_break_wraps_a_phrase_but_ends_a_list_item():
    assert phrases("the hydraulic\r\npump") == ["hydraulic pump"]
    assert sorted(phrases("AIR FILTER\nFAN BELT")) == ["AIR FILTER", "FAN BELT"]


@pytest.mark.parametrize(
    "forms",
    [
        ("Neural Networks", "neural network", "neural-network", "NEURAL NETWORK"),
        ("IL-6", "IL 6", "il‑6"),
        ("SVMs", "SVM"),
        ("matrices", "matrix"),
        ("pre-processing", "preprocessing"),
        ("café", unicodedata.normalize("NFD", "café")),
    ],
)
def test_variants_are_one_phrase(forms):
    text = ", and the ".join(forms)
    (found,) = keyspan.extract(text)
    assert tuple(text[span.start : span.end] for span in found.spans) == forms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("change out engine", {"change out", "engine"}),
        ("AIR HORN NOT WORKING", {"AIR HORN", "NOT WORKING"}),
        ("BUCKET WON'T OPEN", {"BUCKET", "WON'T OPEN"}),
        ("batteries out of service", {"batteries", "out of service"}),
        ("REPLACE BUCKET TOOTH", {"REPLACE", "BUCKET TOOTH"}),
        ("replace check valve", {"replace", "check valve"}),
    ],
)
def test_work_orders(text, expected):
    assert set(phrases(text)) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Die Pumpen und die Pumpe mit dem Ventil", {"Pumpen", "Ventil"}),
        ("French", "L'analyse et les capteurs", {"analyse", "capteurs"}),
        ("ru", "насос и клапан", {"насос", "клапан"}),
        ("hi", "मशीन और पानी", {"मशीन", "पानी"}),
    ],
)
def test_language_picks_stop_words_and_stemmer(language, text, expected):
    assert set(phrases(text, language=language)) == expected


def test_unknown_language_lists_the_known_ones():
    with pytest.raises(keyspan.OptionError, match=r"'xx'.* de, "):
        keyspan.extract("pump", language="xx")


@pytest.mark.parametrize("text", ["", "  \n", "the of and", "12 34", "?!"])
def test_text_without_content_has_no_phrases(text):
    assert phrases(text) == []


WORDS = ["pump", "Pumps", "seal", "real-time", "real", "time", "IL-6", "of", "not", "cafe\u0301"]
GAPS = [" ", "  ", "\r\n", "\n\n", ", ", " 🙂 ", "\u00a0", "-", "/"]
PROSE = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=60).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


def outline(text):
    """The start of a text's letters, which all forms of a phrase share."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())[:2]


@pytest.mark.filterwarnings("ignore::keyspan.KeyspanWarning")
@given(title=PROSE | st.text(), text=PROSE | st.text())
def test_every_span_slices_back_to_a_form_of_its_phrase(title, text):
    document = Document(text, title=title)
    for found in keyspan.extract(document, 30):
        forms = [getattr(document, span.field)[span.start : span.end] for span in found.spans]
        assert found.phrase in [" ".join(form.split()) for form in forms]
        assert all(form == form.strip() for form in forms)
        assert {outline(form) for form in forms} == {outline(found.phrase)}
