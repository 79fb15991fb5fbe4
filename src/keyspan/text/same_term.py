"""When two phrases are the same term, and how a term is displayed.

Two phrases are one term if they differ only in inflection, case, spacing or Unicode form. Words
that merely share a stem are different, and an acronym is not the word that it spells. An
abbreviation is its long form only in a document that defines it: see `term_text`.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from keyspan.document import Document
from keyspan.text.folding import fold
from keyspan.text.lang import get_language
from keyspan.text.token_pattern import GAPS, HYPHENS

_CACHED = 50_000
_CASE_SAMPLE = 2000  # characters of a document
_SHORTEST_SHOUTED_WORD = 4  # letters: "PUMP" is a word in capitals, and "CAT" may be an acronym
_ACRONYM = re.compile(r"[A-Z]{2,5}s?")
_SYMBOL = re.compile(r"[A-Z][a-z]")  # as "Mg", which is no "mg"
_MAY_HOLD_AN_ACRONYM = re.compile(r"(?<!\S)(?:[A-Z]{2,5}s?|[A-Z][a-z])(?!\S)")
_PLURAL_ACRONYM = re.compile(r"(?<=[A-Z]{2})s\b")
_HYPHEN_IN_A_WORD = re.compile(rf"(?<=\w)[{HYPHENS}](?=\w)")
_BETWEEN_DIGITS = re.compile(rf"(?<=\d)[{HYPHENS}/:](?=\d)")
_WITH_ABBREVIATION = re.compile(r"(.+?) \(([^\W\d][\w-]{1,11})\)")


def term_key(phrase: str, language: str) -> str:
    """Return what all the spellings of a term have in common, and no other term has.

    A phrase out of a document should first pass through `in_plain_case`.
    """
    return phrase.rstrip("s") if is_acronym(phrase, language) else closed_form(phrase, language)


@lru_cache(maxsize=_CACHED)
def closed_form(phrase: str, language: str) -> str:
    """Return the uninflected words with nothing between them: "dataset" for "Data-Sets"."""
    rules = get_language(language)
    plain = fold(phrase if phrase.islower() else _PLURAL_ACRONYM.sub("", phrase))
    if plain.isascii() and plain.replace(" ", "").isalpha():  # as most phrases are
        return "".join(map(rules.uninflected, plain.split()))
    if plain.isalnum():
        return rules.uninflected(rules.SYMBOL_NAMES.get(plain, plain))
    words = (rules.SHORTHAND.get(word, word) for word in plain.split())
    pieces = GAPS.split(_BETWEEN_DIGITS.sub("_", " ".join(words)))  # "1/2" is not "12"
    named = (rules.SYMBOL_NAMES.get(piece, piece) for piece in pieces if piece)
    return "".join(map(rules.uninflected, named))


def is_acronym(phrase: str, language: str) -> bool:
    """Tell whether only its capitals set a phrase apart from a word: "AIDS", but not "MRI"."""
    rules = get_language(language)
    if _SYMBOL.fullmatch(phrase):
        return rules.is_ordinary_word(phrase.lower()) and phrase.lower() not in rules.kinds
    return bool(_ACRONYM.fullmatch(phrase)) and rules.is_ordinary_word(phrase.rstrip("s").lower())


def in_plain_case(phrase: str, document: Document, language: str) -> str:
    """Return a document's phrase without the capitals that only shout."""
    if not phrase.isupper():
        return phrase
    is_shouted_word = is_acronym(phrase, language) and not _is_known_acronym(phrase, language)
    return phrase.lower() if is_shouted_word or _is_in_capitals(document) else phrase


def is_shouted_list(phrases: Sequence[str], language: str) -> bool:
    """Tell whether a list has its words in capitals, as one from a maintenance system has."""
    rules = get_language(language)

    def is_word(word: str) -> bool:
        if len(word) < _SHORTEST_SHOUTED_WORD or not word.isalpha():
            return False
        if not _ACRONYM.fullmatch(word):
            return True
        return is_acronym(word, language) and not (
            rules.HAS_TAGGER and _is_known_acronym(word, language)
        )

    upper = [phrase for phrase in phrases if phrase.isupper()]
    with_words = sum(any(map(is_word, phrase.split())) for phrase in upper)
    return 2 * len(upper) > len(phrases) and 2 * with_words >= len(upper)


def lemma(phrase: str, document: Document, language: str) -> str:
    """Return the form to count a document's phrase under: "heat pump" for "Heat-pumps"."""
    plain, with_acronyms = _lemmas(phrase, language)
    return plain if plain == with_acronyms or _is_in_capitals(document) else with_acronyms


def usual_spelling(counts: Mapping[str, int], language: str) -> str:
    """Return the commonest spelling. A capital counts less, as titles and sentences add them."""
    bonus = 1 if get_language(language).CAPITALISES_NOUNS else 2
    weights = [count * bonus if text[:1].islower() else count for text, count in counts.items()]
    return list(counts)[weights.index(max(weights))]


def spelled_alike(counts: Mapping[str, int]) -> dict[str, str]:
    """Return for each name of a group the commonest that differs only in case or spaces."""
    usual: dict[str, str] = {}
    return {
        name: usual.setdefault(" ".join(fold(name).split()), name)
        for name in sorted(counts, key=lambda name: (-counts[name], name))
    }


def term_name(counts: Mapping[str, int], language: str) -> str:
    """Return the name of a corpus's term: its usual spelling, in the singular if that occurs."""
    ordered = dict(sorted(counts.items()))  # so that the order of documents breaks no tie
    usual = usual_spelling(ordered, language)
    plain = _lemmas(usual, language)[0]
    is_plural = usual.endswith(("s", "S")) and not plain.endswith("s")
    singulars = {
        spelling: count
        for spelling, count in ordered.items()
        if is_plural and fold(_HYPHEN_IN_A_WORD.sub(" ", spelling)) == plain
    }
    return usual_spelling(singulars, language) if singulars else usual


def without_abbreviation(phrase: str) -> tuple[str, str | None]:
    """Part "health technology assessment (HTA)" into its long form and its abbreviation."""
    match = _WITH_ABBREVIATION.fullmatch(phrase)
    if match and not match[2].islower() and fold(match[2][0]) == fold(match[1][0]):
        letters = iter(fold(match[1]))
        if all(letter in letters for letter in fold(match[2].rstrip("s")) if letter.isalpha()):
            return match[1], match[2]
    return phrase, None


@lru_cache(maxsize=_CACHED)
def _lemmas(phrase: str, language: str) -> tuple[str, str]:
    """Return a phrase's lemma where its capitals say nothing, and where they may mark acronyms."""
    rules = get_language(language)
    if rules.HAS_TAGGER and phrase.isascii() and "-" not in phrase and phrase.islower():
        return (rules.lemma(phrase),) * 2  # as most phrases are
    if not rules.HAS_TAGGER:
        return rules.lemma(phrase.lower() if phrase.isupper() else phrase), rules.lemma(phrase)
    spaced = phrase if phrase.replace(" ", "").isalnum() else _HYPHEN_IN_A_WORD.sub(" ", phrase)
    plain = rules.lemma(spaced)
    if phrase.islower() or not _MAY_HOLD_AN_ACRONYM.search(spaced):
        return plain, plain
    words = (
        word.rstrip("s") if len(word) <= 6 and _is_known_acronym(word, language) else base
        for word, base in zip(spaced.split(" "), plain.split(" "), strict=False)
    )
    return plain, " ".join(words)


def _is_known_acronym(word: str, language: str) -> bool:
    if not is_acronym(word, language):
        return False
    return not word[1].isupper() or get_language(language).is_known_acronym(
        word.rstrip("s").lower()
    )


def _is_in_capitals(document: Document) -> bool:
    words = f"{document.title} {document.text[:_CASE_SAMPLE]}".split()
    return 2 * sum(map(str.isupper, words)) > len(words)
