"""The words that a text denies: "no leaks or cracks", "not leaking", "leak checked good"."""

from collections.abc import Callable, Iterator
from functools import partial
from zlib import crc32

import numpy as np

from keyspan.arrays import Bools, Ints, is_among
from keyspan.text import english
from keyspan.text.language import Kind
from keyspan.text.tokens import Tokens
from keyspan.text.words import Case, Role, fold

_FROM_BEFORE, _FROM_AFTER = 1, 2
_NOUN_PHRASE = 3  # the most words of one
# For each language, the words that deny a noun phrase, and those that deny one word.
_CUES = {
    "en": ("no nil without neither", " ".join(english.NEGATIONS - {"no"})),
    "de": ("kein keine keinen keinem keiner keines keinerlei ohne", "nicht"),
    "es": ("sin ningún ninguna ninguno", "no"),
    "fr": ("sans aucun aucune pas", ""),
    "it": ("senza nessun nessuna nessuno", "non"),
    "nl": ("geen zonder", "niet"),
    "pt": ("sem nenhum nenhuma", "não"),
}
_TWO_WORDS = {"free": ("of", "from"), "absence": ("of",), "negative": ("for",)}
_PASSED_OVER = {"a", "an", "any", "be", "been", "yet", "more", "other", "longer", "de", "d'", "hay"}
_EVIDENCE = {"sign", "signs", "evidence", "indication", "indications", "trace", "traces"}
_OR = {"or", "nor", "/", "oder", "ni", "ou", "o"}
_FAULTS = english.CONDITIONS | {"leak", "leakage", "damage", "corrosion", "wear", "fault", "faults"}
_CHECKS = {"check", "checks", "checked", "ck", "chk", "test", "tests", "tested"}
_PASSES = {"good", "ok", "okay", "passed", "satisfactory", "satisfactorily", "negative"}

Spell = Callable[[int], str]


def denials(tokens: Tokens) -> Ints:
    """Flags for `is_denied`, of the shape (tokens,)."""
    flags, spell = np.zeros(len(tokens), np.uint8), partial(_word, tokens)
    of_nouns, of_words = _CUES.get(tokens.analyser.language, ("", ""))
    scopes = [(at, _NOUN_PHRASE) for at in _places(tokens, of_nouns)]
    scopes += [(at, 1) for at in _places(tokens, of_words)]
    if tokens.analyser.language == "en":
        for at in _places(tokens, " ".join(_TWO_WORDS)):
            if spell(at + 1) in _TWO_WORDS.get(spell(at), ()):
                scopes.append((at + 1, _NOUN_PHRASE))
        for at in _places(tokens, " ".join(_FAULTS)):
            flags[at] |= _FROM_AFTER * _is_ruled_out(tokens, spell, at)
    for cue, most in scopes:
        if not _is_a_name(tokens, spell, cue):
            flags[list(_scope(tokens, spell, cue + 1, most))] |= _FROM_BEFORE
    return flags


def is_denied(flags: Ints, start: Ints, stop: Ints) -> Bools:
    """A mention that holds its own negation, such as "no power", is not denied."""
    return (flags.take(start) & _FROM_BEFORE | flags.take(stop - 1) & _FROM_AFTER) > 0


def _places(tokens: Tokens, words: str) -> list[int]:
    """The lowest bit of a form only tells whether the word was taken for a name."""
    forms = np.array([crc32(word.encode()) | 1 for word in words.split()], np.uint32)
    return np.flatnonzero(is_among(tokens.form | 1, forms)).tolist()


def _word(tokens: Tokens, at: int) -> str:
    is_inside = at < len(tokens) and tokens.kind[at] < Kind.FULL_STOP
    return fold(tokens.spelling(at, at + 1)) if is_inside else "."


def _is_a_name(tokens: Tokens, spell: Spell, cue: int) -> bool:
    """As in "no-load test" and "NO synthase"."""
    in_capitals = tokens.case[cue] == Case.UPPER and tokens.case[cue + 1] == Case.LOWER
    return bool(tokens.joined[cue + 1] or (in_capitals and spell(cue + 1) not in _FAULTS))


def _scope(tokens: Tokens, spell: Spell, at: int, most: int) -> Iterator[int]:
    """Notes lack punctuation, so a plural, a fault or a verb also ends what is denied."""
    room = most
    while True:
        word, is_first = spell(at), room == most
        if word in _EVIDENCE and spell(at + 1) == "of":
            at, room = at + 1, most
        elif is_first and word in _PASSED_OVER:
            pass
        elif tokens.kind[at] == Kind.WORD and not tokens.has_digit[at]:
            is_verb = tokens.role[at] == Role.PARTICIPLE or word in {*english.ACTIONS, "found"}
            if not tokens.joined[at] and (room <= 0 or (is_verb and not is_first)):
                return
            yield at
            is_plural = word.endswith("s") and not word.endswith(("ss", "us", "gas"))
            room = 0 if is_plural or word in _FAULTS else room - 1
        elif word == "/" and tokens.end[at] < tokens.start[at + 1]:  # it parts two clauses
            return
        elif not is_first and (word in _OR or (word == "," and _goes_on_to_or(spell, at))):
            room = most
        elif not (word in _OR and spell(at - 1) == ","):
            return
        at += 1


def _goes_on_to_or(spell: Spell, comma: int) -> bool:
    """A list of single words: "no leaks, cracks, dents or wear"."""
    while spell(comma) == "," and spell(comma + 1) not in ("or", "."):
        comma += 2
    return spell(comma) == "or" or (spell(comma), spell(comma + 1)) == (",", "or")


def _is_ruled_out(tokens: Tokens, spell: Spell, fault: int) -> bool:
    if tokens.kind[fault + 1] >= Kind.FULL_STOP:
        return False
    words = [one for one in map(spell, range(fault + 1, fault + 5)) if one not in (*",:-", "was")]
    first, second, *_ = *words, ".", "."
    return first in ("none", "free") or (first in _CHECKS and second in _PASSES)
