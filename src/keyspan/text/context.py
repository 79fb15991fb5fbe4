"""What a token's neighbours and its document say about it."""

import numpy as np

from keyspan.arrays import Array, Bools, Ints, is_among
from keyspan.text.candidates import NOTE_WORDS, pair_with_document
from keyspan.text.folding import BASE, fold, form_of
from keyspan.text.kinds import Case, Kind
from keyspan.text.lang import get_language
from keyspan.text.tokens import Tokens, after, before

_LONGEST_ACRONYM = 5


def initial_stops(records: Array) -> Bools:
    """The full stops that only abbreviate a genus, as in "E. coli" and "Ae. aegypti"."""
    stops = np.flatnonzero(records["form"][2:-1] == form_of(".")) + 2
    earlier, initial, word = (records.take(stops + shift) for shift in (-2, -1, 1))
    is_initial = (initial["case"] == Case.CAPITAL) & (initial["length"] <= 2)
    is_initial &= ~initial["has_digit"] & ~initial["joined"] & (earlier["kind"] != Kind.NUMBER)
    is_species = (word["kind"] == Kind.WORD) & (word["length"] > 2) & ~word["has_digit"]
    # "vitamin D. Patients" ends a sentence, and "of E. Coli" does not.
    follows_no_word = (earlier["kind"] > Kind.NUMBER) & (earlier["kind"] <= Kind.STOP_WORD)
    is_species &= (word["case"] == Case.LOWER) | follows_no_word & (initial["length"] == 1)
    found = np.zeros(len(records), bool)
    found[stops[is_initial & is_species]] = True
    return found


def read_terms(tokens: Tokens) -> None:
    """Find the stop words that are names here, and the words that belong together."""
    tokens.among_lower_case = acronym = _acronyms(tokens)
    name = acronym | get_language(tokens.language).read_context(tokens)
    # What is known of "he" says nothing of "He", so the name becomes an unknown word.
    tokens.form[name & (tokens.kind != Kind.WORD)] ^= 1
    tokens.kind[name] = Kind.WORD
    tokens.bound |= _inseparable(tokens)
    tokens.sense = _senses(tokens, acronym)


def _acronyms(tokens: Tokens) -> Bools:
    """Words in capitals among ordinary ones. A heading or a shouted passage has none."""
    upper = tokens.case == Case.UPPER
    if not upper.any():
        return upper
    loud = upper | (tokens.case == Case.CAPITAL) & (tokens.length == 1)
    start = np.flatnonzero(loud & ~before(loud))
    stop = np.flatnonzero(~loud & before(loud))
    apart = (tokens.kind >= Kind.FULL_STOP) | (tokens.kind == Kind.COLON)
    shouted = (stop - start > 2) | apart[start - 1] & apart[stop]
    upper[loud] &= np.repeat(~shouted, stop - start)
    is_emphasis = (tokens.kind == Kind.CONJUNCTION) | (tokens.form == form_of("not"))
    is_emphasis &= ~(before(tokens.kind) == Kind.OPENING)
    upper &= tokens.is_word & (tokens.length <= _LONGEST_ACRONYM) & ~is_emphasis
    return upper & tokens.cased[tokens.document]


def _inseparable(tokens: Tokens) -> Bools:
    """The "C" of "hepatitis C" and the "/AIDS" of "HIV/AIDS", if no mention goes without it."""
    content = tokens.kind == Kind.WORD
    letter = content & (tokens.length == 1) & (tokens.case == Case.CAPITAL) & before(content)
    upper = content & (tokens.case == Case.UPPER) & tokens.cased[tokens.document]
    slash = tight_marks(tokens) & before(upper) & after(upper)
    bound = letter | slash
    found = np.flatnonzero(bound)
    if len(found):
        words = pair_with_document(tokens.document, tokens.key)
        qualified, ordered = words[found - 1], np.sort(words)
        mentions = _occurrences(qualified, ordered)
        pairs = qualified * np.uint64(BASE) + tokens.key[found + slash[found]]
        # A variable follows its noun once, as in "a graph G", and a qualifier every time.
        always = _occurrences(qualified, np.sort(qualified)) == mentions
        bound[found] = always & (_occurrences(pairs, np.sort(pairs)) > 1)
    return bound | before(bound & slash)


def tight_marks(tokens: Tokens) -> Bools:
    """A slash or colon with a word close on each side."""
    mark = (tokens.form == form_of("/")) | (tokens.kind == Kind.COLON)
    mark &= (before(tokens.end) == tokens.start) & (after(tokens.start) == tokens.end)
    return mark & before(tokens.kind == Kind.WORD) & after(tokens.kind == Kind.WORD)


def _senses(tokens: Tokens, acronym: Bools) -> Array:
    """1 for an acronym whose document also has the ordinary word: "AIDS" beside "aids"."""
    acronym = acronym & (tokens.lengths[tokens.document] > NOTE_WORDS)
    words = pair_with_document(tokens.document, tokens.key)
    ordinary = (tokens.case == Case.LOWER) & (tokens.length <= _LONGEST_ACRONYM + 3)
    ordinary &= (tokens.kind == Kind.WORD) & ~tokens.has_digit
    sense = np.zeros(len(tokens), np.uint64)
    rivals = np.flatnonzero(acronym)[is_among(words[acronym], words[ordinary])]
    language = get_language(tokens.language)
    for token in rivals.tolist():  # "onnx" is only another spelling of "ONNX"
        word = tokens.spelling(token, token + 1)
        sense[token] = language.is_ordinary_word(fold(word.removesuffix("s")))
    return sense << np.uint64(40)  # a bit that every shortened key keeps


def _occurrences(values: Array, ordered: Array) -> Ints:
    return np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values)
