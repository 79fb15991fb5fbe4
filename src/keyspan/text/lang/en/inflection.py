"""Taking the inflection off an English word, and nothing else: "radiators" is no "radiation"."""

import json
import re
from collections.abc import Container, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from keyspan.text.folding import fold

LEXICON_FILE = Path(__file__).with_name("lexicon.json")
_PLURAL = re.compile(r".*[aeiouy].*[^sui']s")
_VERB_FORM = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)")
_HAD_AN_E = re.compile(r"(?:[cvzu]|[^aeiou]at|[^aeiourlw]l|[aeiou]s|[dr]g)$")
_SHORT_SYLLABLE = re.compile(r"[^aeiou][aeiou][^aeiouwxy]$")
_PLURAL_ACRONYM = re.compile(r"[A-Z\d]{2}s$")


class Lexicon(NamedTuple):
    """What `scripts/build_lexicon.py` learned."""

    bases: frozenset[str]  # uninflected words, also "species" and "bearing"
    irregular: Mapping[str, str]  # the forms whose base no rule finds
    past_forms: frozenset[str]  # those of them that are verbs, such as "broken"
    short_words: frozenset[str]  # ordinary words that are as short as an acronym
    acronyms: frozenset[str]  # those of them that are acronyms too, such as "aids"


@cache
def lexicon() -> Lexicon:
    stored = json.loads(LEXICON_FILE.read_bytes())
    irregular = stored.pop("irregular")
    return Lexicon(irregular=irregular, **{name: frozenset(own) for name, own in stored.items()})


@lru_cache(maxsize=50_000)
def base_form(word: str) -> str:
    """Return the singular of a lower-case noun, or the infinitive of a verb."""
    known = lexicon()
    return known.irregular.get(word) or base_by_rule(word, known.bases)


@lru_cache(maxsize=50_000)
def head_form(word: str, is_alone: bool) -> str:
    """Return a phrase's last word as a dictionary lists it. "Leaking" alone becomes "leak"."""
    if _PLURAL_ACRONYM.search(word):
        return fold(word[:-1])
    plain = fold(word).removesuffix("'s")
    base = base_form(plain)
    is_verb_form = plain.endswith(("ed", "ing")) or plain in lexicon().past_forms
    is_guessed = base not in lexicon().bases
    if is_verb_form and (is_guessed or not is_alone):
        return plain
    return plain if is_guessed and not word.islower() else base  # "Kubernetes" is a name


def base_by_rule(word: str, bases: Container[str]) -> str:
    """Return the first possible base that is known, or else the likeliest."""
    if word in bases or (word.endswith("ing") and len(word) <= 5):  # "oring" is no form of "ore"
        return word
    possible = list(possible_bases(word))
    return next((base for base in possible if base in bases), possible[0] if possible else word)


def possible_bases(word: str) -> Iterator[str]:
    """Yield what the word could be a regular form of, the likeliest first."""
    if word.endswith(("ies", "ied")) and len(word) > 4:
        yield from (word[:-3] + "y", word[:-1])
    elif _PLURAL.fullmatch(word) and len(word) > 3:
        if word.endswith(("sses", "ches", "shes", "xes")):
            yield word[:-2]
        yield word[:-1]
        if word.endswith(("ses", "zes", "oes")):
            yield word[:-2]
    elif match := _VERB_FORM.fullmatch(word):
        root = match[1]
        is_doubled = root[-1] == root[-2:-1]
        if is_doubled and root[-1] not in "lsfz":
            yield root[:-1]
        if _HAD_AN_E.search(root) or (len(root) < 5 and _SHORT_SYLLABLE.search(root)):
            yield root + "e"
        yield from (root, root + "e")
        if is_doubled:
            yield root[:-1]
