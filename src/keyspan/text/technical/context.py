"""What a token's neighbours and its document say about it."""

from zlib import crc32

import numpy as np

from keyspan.arrays import Array, Bools, Ints, is_among
from keyspan.text import english
from keyspan.text.candidates import NOTE_WORDS, pair_with_document
from keyspan.text.language import Kind
from keyspan.text.tokens import Tokens, after, before
from keyspan.text.words import BASE, Case, Role

_LONGEST_ACRONYM = 5
_TITLE_CASE = 0.75  # of a sentence's words have a capital


def form_of(word: str) -> int:
    return crc32(word.encode())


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
    acronym = name = _acronyms(tokens)
    if tokens.analyser.language == "en":
        _read_idioms(tokens)
        name = acronym | _names(tokens)
        tokens.form[_adverbs_as_nouns(tokens)] ^= 1
        tokens.bound |= (tokens.role == Role.LATIN) & before(tokens.is_word)
    elif tokens.analyser.language == "de":  # a capital inside a sentence makes a noun
        is_inside = before(tokens.kind) < Kind.COLON
        name = (
            acronym
            | (tokens.role == Role.MAY_BE_CONTENT) & (tokens.case == Case.CAPITAL) & is_inside
        )
    elif not tokens.analyser.runs.language.stop_words:  # function words are short in any language
        tokens.kind[(tokens.kind == Kind.WORD) & (tokens.length <= 2) & _in_lower_case(tokens)] = (
            Kind.STOP_WORD
        )
    # What is known of "he" says nothing of "He", so the name becomes an unknown word.
    tokens.form[name & (tokens.kind != Kind.WORD)] ^= 1
    tokens.kind[name] = Kind.WORD
    tokens.bound |= _inseparable(tokens)
    tokens.sense = _senses(tokens, acronym)


def _in_lower_case(tokens: Tokens) -> Bools:
    """Lower-case words in Latin, Greek, Cyrillic or Armenian letters."""
    return (tokens.case == Case.LOWER) & (tokens.initial < 0x590) & ~tokens.has_digit


def _read_idioms(tokens: Tokens) -> None:
    for first, second in english.IDIOMS:
        found = np.flatnonzero(tokens.form == form_of(first))
        found = found[tokens.form[found + 1] == form_of(second)]
        for token in (found, found + 1):
            tokens.kind[token[tokens.kind[token] == Kind.WORD]] = Kind.STOP_WORD


def _adverbs_as_nouns(tokens: Tokens) -> Bools:
    """As in "a quantum well" and "a solar still"."""
    content = tokens.kind == Kind.WORD
    still = (
        (tokens.form == form_of("still")) & ~after(content) & (after(tokens.kind) != Kind.NEGATION)
    )
    return (
        (still | (tokens.form == form_of("well")))
        & content
        & before(content)
        & ~after(tokens.joined)
    )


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


def _names(tokens: Tokens) -> Bools:
    """Stop words whose capital no sentence explains: "vitamin A", "a He plasma", "with Down"."""
    kind, left = tokens.kind, before(tokens.kind)
    capital = tokens.case == Case.CAPITAL
    is_stop_word = tokens.is_word & (kind > Kind.NUMBER)
    sentence = np.cumsum(kind >= Kind.FULL_STOP)
    content = kind == Kind.WORD
    capitals = np.bincount(sentence, content & (tokens.case != Case.LOWER))
    in_title_case = (capitals > _TITLE_CASE * np.bincount(sentence, content))[sentence]
    # "Methods A total of": a heading that has lost its colon.
    after_heading = before(capital) & (np.roll(kind, 2) >= Kind.COLON) & (left == Kind.WORD)
    explained = in_title_case | after_heading
    opens_phrase = (tokens.form == form_of("a")) & (after(kind) <= Kind.NUMBER)
    letter = (tokens.length == 1) & (left == Kind.WORD) & ~(explained & opens_phrase)
    named = (tokens.length > 1) & (kind != Kind.DETERMINER) & before(is_stop_word) & ~in_title_case
    return is_stop_word & capital & (letter | named)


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
    sense[acronym] = is_among(words[acronym], words[ordinary])
    return sense << np.uint64(40)  # a bit that every shortened key keeps


def _occurrences(values: Array, ordered: Array) -> Ints:
    return np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values)
