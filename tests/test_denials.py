"""Denying a problem removes it. Denying an item or a function reports a problem."""

import pytest

import keyspan

TERMS = ["leak", "crack", "wear", "damage", "oil", "pump", "engine", "power", "pressure", "start"]
TYPED = [
    {"phrase": "seepage", "type": "Problem"},
    {"phrase": "start", "type": "Problem"},
    {"phrase": "grommet", "type": "Item"},
    {"phrase": "working"},
]


def verdicts(text, vocabulary):
    found = keyspan.extract(text, vocabulary=vocabulary)
    return " ".join(sorted("-" * keyphrase.negated + keyphrase.label for keyphrase in found))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wear: No Damage: Yes", "-wear damage"),
        ("Wear: Yes Damage: No", "-damage wear"),
        ("Leaks: nil", "-leak"),
        ("Cracks: negative. Wear: heavy", "-crack wear"),
        ("Any leaks? No", "-leak"),
        ("Result: no leaks", "-leak"),
        ("Damage: no 2 pump", "damage pump"),
        ("leak not found", "-leak"),
        ("Cracks were not detected on the pump", "-crack pump"),
        ("COULD NOT FIND ANY LEAKS", "-leak"),
        ("unable to find the leak", "-leak"),
        ("DOES NOT APPEAR TO BE CRACKED", "-crack"),
        ("LEAK CK'ED GOOD", "-leak"),
        ("no visible signs of wear", "-wear"),
        ("no power to cab", "power"),
        ("pump has no pressure", "pressure pump"),
        ("engine will not start", "engine start"),
        ("no oil in gearbox", "oil"),
        ("no oil leaks", "-leak -oil"),
        ("no change still leaking", "leak"),
        ("cannot be done without damage", "damage"),
        ("LEAK & OPS CK GOOD", "-leak"),
        ("LEAK CK PROP OIL LINE - GOOD", "-leak oil"),
        ("LEAK CK NOT GOOD", "leak"),
        ("neither engine will start", "engine start"),
    ],
)
def test_untyped_terms(text, expected):
    assert verdicts(text, TERMS) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no seepage", "-seepage"),
        ("no grommet", "grommet"),
        ("no grommet crowd", "grommet"),
        ("won't start", "start"),
    ],
)
def test_a_type_decides(text, expected):
    assert verdicts(text, TYPED) == expected


def test_a_word_that_no_work_order_has_is_denied():
    assert verdicts("no fever", ["fever"]) == "-fever"


def test_a_failing_function_is_reported_as_a_problem():
    [found] = keyspan.extract("horn not working", vocabulary=TYPED)
    assert (found.label, found.type, found.negated) == ("not working", "Problem", False)
    assert verdicts("horn working", TYPED) == "working"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("No oil left in gearbox", "oil"),
        ("No compression", "compression"),
        ("Unable to extend gear", "not extend"),
        ("Gear could not be extended", "not extend"),
        ("Gear failed to extend", "not extend"),
        ("Engine no start", "not start"),
        ("Cap not properly secured", "-secure"),
        ("Pilot failed to secure cap", "-secure"),
        ("unable to weld", "-weld"),
    ],
)
def test_what_failed_is_a_problem_and_what_was_not_done_is_denied(text, expected):
    actions = [{"phrase": phrase, "type": "Action"} for phrase in ("secure", "weld")]
    vocabulary = [TYPED[0], *actions, "oil", "compression", "extend", "start"]
    assert verdicts(text, vocabulary) == expected
