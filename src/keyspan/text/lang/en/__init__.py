"""English."""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

from keyspan.arrays import Bools
from keyspan.text.folding import fold
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.base import Language
from keyspan.text.lang.en import context, inflection, words
from keyspan.text.lang.en.scopes import EnglishScopeReader
from keyspan.text.lang.scopes import Denials, Scope
from keyspan.text.tokens import Tokens, before


class English(Language):
    DENIALS = Denials(
        of_nouns="no nil without neither",
        of_words=" ".join(sorted(words.NEGATIONS - {"no"})),
        fillers="a an the any be been yet more other longer to",
        alternatives="or nor",
    )
    PREFIXES = words.PREFIXES
    PARTICLES = words.PARTICLES
    SHORTHAND: ClassVar = {"w/": "with", "w/o": "without", "w/out": "without"}
    SYMBOL_NAMES: ClassVar = {
        chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
        for code in range(ord("α"), ord("ω") + 1)
    }
    HAS_TAGGER = True

    @cached_property
    def stop_words(self) -> Mapping[str, Kind]:
        classes = {
            Kind.STOP_WORD: words.OTHER_STOP_WORDS,
            Kind.DETERMINER: words.DETERMINERS,
            Kind.PREPOSITION: words.PREPOSITIONS,
            Kind.BEFORE_VERB: words.BEFORE_VERBS,
            Kind.AUXILIARY: words.AUXILIARIES,
            Kind.CONJUNCTION: words.CONJUNCTIONS,
            Kind.NEGATION: words.NEGATIONS,
        }
        return {word: kind for kind, listed in classes.items() for word in listed}

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        return {**self.stop_words, **dict.fromkeys(words.TERM_WORDS, Kind.WORD)}

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        classes = {
            Role.ACRONYM: words.ACRONYMS,
            Role.CLOSES_TERM: words.CLOSE_TERMS,
            Role.OPENS_TERM: words.OPEN_TERMS,
            Role.LATIN: words.LATIN,
            Role.PARTICLE: words.PARTICLES,
            Role.LINK: words.LINKS,
            Role.OF: {"of"},
        }
        return {word: role for role, listed in classes.items() for word in listed}

    def unlisted_role(self, word: str, stem: str) -> Role:
        if stem in words.PHRASAL_VERBS:
            return Role.PHRASAL_VERB
        return Role.PARTICIPLE if word.endswith("ed") else Role.NONE

    def read_context(self, tokens: Tokens) -> Bools:
        context.read_idioms(tokens)
        names = context.names(tokens)
        tokens.form[context.adverbs_as_nouns(tokens)] ^= 1
        tokens.bound |= (tokens.role == Role.LATIN) & before(tokens.is_word)
        return names

    def denied_phrases(self, tokens: Tokens) -> Iterator[Scope]:
        return EnglishScopeReader(tokens, self.DENIALS).scopes()

    def stem(self, word: str) -> str:
        return super().stem(words.IRREGULAR_PLURALS.get(word, word))

    def stems(self, listed: list[str]) -> list[str]:
        return super().stems(list(map(words.IRREGULAR_PLURALS.get, listed, listed)))

    def uninflected(self, word: str) -> str:
        return inflection.base_form(word.removesuffix("'s").removesuffix("'"))

    def lemma(self, phrase: str) -> str:
        """Return the phrase in lower case, with its head in the singular."""
        modifiers, space, head = phrase.rpartition(" ")
        if " of " in phrase:  # "degrees of freedom"
            first, link, rest = phrase.partition(" of ")
            return self.lemma(first) + fold(link + rest)
        return fold(modifiers) + space + inflection.head_form(head, is_alone=not space)

    def is_ordinary_word(self, word: str) -> bool:
        return word in self.stop_words or word in inflection.lexicon().short_words

    def is_known_acronym(self, word: str) -> bool:
        return word in self.stop_words or word in inflection.lexicon().acronyms

    @property
    def matches_inflections(self) -> bool:
        return True


LANGUAGE = English
