"""Dictionary forms, by simplemma, and what they tell of a word's class."""

from functools import cache, lru_cache

import regex

from keyspan.text.language import NAMES, get_language
from keyspan.text.words import fold

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?!['’])")
# How infinitives end, and how the forms of a verb that can stand in a noun phrase do.
_VERBS = {
    "ca": ("ar er ir re", "at ada ats ades it ida its ides ut uda ant ent"),
    "es": ("ar er ir", "do da dos das nte ntes to ta tos tas"),
    "fr": ("er ir re", "é ée és ées i ie is ies u ue us ues ant ante ants antes te tes"),
    "it": ("are ere ire", "to ta ti te nte nti so sa"),
    "pl": ("ć", "ny na ne nych nej ty ta te cy ca ce nie nia cie"),
    "pt": ("ar er ir", "do da dos das nte ntes to ta"),
    "ru": ("ть ться", "ый ая ое ые ых ой ий ие их ого ым"),
}
# How infinitives end; how a participle inflects, and how its plain form ends.
_PARTICIPLES = {
    "de": (("en", "ln", "rn"), r"(?<=^\p{Ll}+(?:t|nd|en))e[mnrs]?$", ""),
    "fr": (("er", "ir", "re"), r"(?<=[éiut])es?$", ""),
    "it": (("are", "ere", "ire"), r"(?<=[aiu]t)[aei]$", "o"),
    **dict.fromkeys(("es", "pt"), (("ar", "er", "ir"), r"(?<=[ai]d)[ao]s?$", "o")),
}


@cache
def has_dictionary(language: str) -> bool:
    """English needs none, as its plurals differ by a letter."""
    if language == "en" or language not in NAMES:
        return False
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


@lru_cache(maxsize=30_000)
def dictionary_form(phrase: str, language: str) -> str:
    """Word by word, so an adjective no longer agrees with its noun. Acronyms stay as they are."""

    def changed(match: regex.Match[str]) -> str:
        word = match[0]
        if word[1:] != word[1:].lower():
            return word
        if fold(word) in get_language(language).stop_words and len(word) < 4:
            return word.lower()
        word = word if language == "de" else word.lower()
        # "Pumpe" is also a form of "Pump", but its own plural shows that it stands for itself.
        is_own = language == "de" and word.endswith("e") and _lemma(f"{word}n", language) == word
        return word if is_own else _nominal(word, language)

    return _WORD.sub(changed, phrase.replace("’", "'"))


def is_conjugated(word: str, language: str) -> bool:
    """Whether a lower-case word is most likely a finite verb."""
    if language not in _VERBS or not word.isalpha():
        return False
    infinitives, participles = (tuple(one.split()) for one in _VERBS[language])
    lemma = _lemma(word, language)
    is_plural = word in (lemma, f"{lemma}s", f"{lemma}es")
    return lemma.endswith(infinitives) and not is_plural and not word.endswith(participles)


def _nominal(word: str, language: str) -> str:
    """In a noun phrase, what looks like a form of a verb is a participle or a noun."""
    lemma = _lemma(word, language)
    if language not in _PARTICIPLES or lemma == word:
        return lemma
    infinitives, inflection, plain = _PARTICIPLES[language]
    if not lemma.endswith(infinitives) or word.startswith(lemma) or lemma[0].isupper():
        return lemma
    return regex.sub(inflection, plain, word, count=1).removesuffix("s")


def _lemma(word: str, language: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, language)
