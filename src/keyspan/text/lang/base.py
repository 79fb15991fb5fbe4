"""What keyspan knows of any language, and what a language's module may add."""

import threading
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
import regex
import Stemmer

from keyspan.arrays import Bools, Floats
from keyspan.text.folding import fold
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang.scopes import Denials, Scope, ScopeReader
from keyspan.text.tokens import Tokens, after, before

STEMMER_VERSION: str = Stemmer.version()

Segments = Iterator[tuple[str, tuple[Kind, Role]]]

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*+(?!['’])")
# Text in any language quotes English, or has its abstract in both.
_ENGLISH = {"the", "of", "and", "with", "that", "this", "from", "which", "were", "to", "is", "for"}
_SHORT_WORD = 3  # letters: a longer word of a general stop list may also be part of a term
_DERIVING_SUFFIX = 3  # letters: a stemmer that takes so many off a lemma has joined other words
_END_OF_CASED_ALPHABETS = 0x590  # Latin, Greek, Cyrillic and Armenian come before it


class FunctionWords(NamedTuple):
    """A language's closed classes, each as words between spaces."""

    determiners: str = ""
    links: str = ""  # the prepositions that usually stand inside a term, as "of" does
    prepositions: str = ""
    conjunctions: str = ""
    before_verbs: str = ""  # mostly pronouns
    auxiliaries: str = ""


class WordClasses(NamedTuple):
    """Guesses for a language without a tagger. Each array has the shape (tokens,)."""

    verb: Floats  # how likely the word is no noun
    goes_on: Bools  # whether its noun phrase goes on after it
    adjective: Floats  # the part of `verb` that is an adjective before its noun


class Language:
    """Stop words, a stemmer and a dictionary, as far as the libraries have them."""

    FUNCTION_WORDS: ClassVar = FunctionWords()
    DENIALS: ClassVar = Denials()
    # Mendings of the stop-words package: function words that it lacks, and terms that it holds.
    MORE_STOP_WORDS: ClassVar = ""
    TERM_WORDS: ClassVar = ""
    # How infinitives end, and how the forms of a verb that can stand in a noun phrase do.
    INFINITIVE_ENDINGS: ClassVar = ""
    NOMINAL_ENDINGS: ClassVar = ""
    # A pattern for a participle's inflection, and what its plain form has in that place.
    PARTICIPLE_INFLECTION: ClassVar[tuple[str, str] | None] = None
    PREFIXES: ClassVar[frozenset[str]] = frozenset()  # a hyphen after one is part of the word
    PARTICLES: ClassVar[frozenset[str]] = frozenset()  # that close up with a verb: "changeout"
    SHORTHAND: ClassVar[Mapping[str, str]] = {}  # whole tokens that stand for a word
    SYMBOL_NAMES: ClassVar[Mapping[str, str]] = {}  # pieces of a token that stand for a word
    SEGMENTER_MODULES: ClassVar[tuple[str, ...]] = ()  # if it has no spaces between words
    ELIDES: ClassVar = False  # as in "l'eau"
    CHAINS_LINKS: ClassVar = False  # as in "traitement de la parole"
    CAPITALISES_NOUNS: ClassVar = False
    HAS_TAGGER: ClassVar = False
    ATTACHES_FUNCTION_WORDS: ClassVar = False  # in ways that its stemmer does not undo

    def __init__(self, code: str, name: str) -> None:
        self.code, self._name = code, name
        self._stemmer = Stemmer.Stemmer(name, 0) if name in Stemmer.algorithms() else None
        self._lock = threading.Lock()  # a Snowball stemmer keeps state while it works

    @cached_property
    def stop_words(self) -> Mapping[str, Kind]:
        from stop_words import safe_get_stop_words

        words = {*safe_get_stop_words(self._name), *self.MORE_STOP_WORDS.split()}
        words -= set(self.TERM_WORDS.split())
        return dict.fromkeys((word.casefold() for word in words), Kind.STOP_WORD)

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        """The kind of each word that is no content word."""
        listed = self.FUNCTION_WORDS
        classes = {
            Kind.STOP_WORD: " ".join(_ENGLISH),
            Kind.DETERMINER: listed.determiners,
            Kind.PREPOSITION: f"{listed.links} {listed.prepositions}",
            Kind.CONJUNCTION: listed.conjunctions,
            Kind.BEFORE_VERB: listed.before_verbs,
            Kind.AUXILIARY: listed.auxiliaries,
        }
        closed = {word: kind for kind, words in classes.items() for word in words.split()}
        return {**self.stop_words, **closed}

    @cached_property
    def roles(self) -> Mapping[str, Role]:
        doubtful = [
            word
            for word, kind in self.kinds.items()
            if kind == Kind.STOP_WORD and len(word) > _SHORT_WORD and word not in _ENGLISH
        ]
        links = self.FUNCTION_WORDS.links.split()
        return dict.fromkeys(doubtful, Role.MAY_BE_CONTENT) | dict.fromkeys(links, Role.OF)

    def unlisted_role(self, word: str, stem: str) -> Role:
        """Return the role of a lower-case word that `roles` lacks."""
        if not self.NOMINAL_ENDINGS or not word.isalpha():
            return Role.NONE
        lemma = self._looked_up(word)
        is_verb = lemma.endswith(tuple(self.INFINITIVE_ENDINGS.split()))
        is_plural = word in (lemma, f"{lemma}s", f"{lemma}es")
        is_nominal = is_plural or word.endswith(tuple(self.NOMINAL_ENDINGS.split()))
        return Role.VERB if is_verb and not is_nominal else Role.NONE

    def segments(self, text: str) -> Segments:
        """Cut text without spaces into words, if the language has SEGMENTER_MODULES."""
        raise NotImplementedError

    def read_context(self, tokens: Tokens) -> Bools:
        """Mend the tokens by their neighbours, and return the stop words that are names here."""
        if not self.stop_words:  # function words are short in any language
            is_cased = (tokens.initial < _END_OF_CASED_ALPHABETS) & ~tokens.has_digit
            is_short = (tokens.kind == Kind.WORD) & (tokens.length <= 2)
            tokens.kind[is_short & is_cased & (tokens.case == Case.LOWER)] = Kind.STOP_WORD
        return np.zeros(len(tokens), bool)

    def denied_phrases(self, tokens: Tokens) -> Iterator[Scope]:
        """Yield the phrases that the text denies."""
        return ScopeReader(tokens, self.DENIALS).scopes()

    def word_classes(self, tokens: Tokens, content: Bools) -> WordClasses:
        """Take a content word for a noun, unless the dictionary has it as a finite verb."""
        previous = before(tokens.kind)
        follows_its_article = (previous == Kind.DETERMINER) | (previous == Kind.PREPOSITION)
        verb = 0.9 * ((tokens.role == Role.VERB) & ~follows_its_article)
        return WordClasses(verb, after(content) & (after(verb) == 0), np.zeros(len(verb)))

    def stem(self, word: str) -> str:
        """Return the stem of a lower-case word."""
        with self._lock:
            return self._stemmer.stemWord(word) if self._stemmer else word

    def stems(self, listed: list[str]) -> list[str]:
        """Return each word's stem, in half the time of `stem`."""
        with self._lock:
            return self._stemmer.stemWords(listed) if self._stemmer else listed

    def uninflected(self, word: str) -> str:
        """Return what all the inflections of a lower-case word have in common.

        A stem covers words that the dictionary lacks, but also joins "générateur" to
        "génération". So the start of a long suffix stays on it.
        """
        lemma = fold(self._looked_up_in_any_case(word)) if self._has_dictionary else word
        if self._stemmer is None:
            return lemma
        stem = self.stem(word)
        base = lemma if self.stem(lemma) == stem else word
        suffix = base[len(stem) :] if self._has_dictionary else ""
        return stem + suffix[:_DERIVING_SUFFIX] if len(suffix) >= _DERIVING_SUFFIX else stem

    def lemma(self, phrase: str) -> str:
        """Return the dictionary form of each word. An adjective then no longer agrees."""
        return _WORD.sub(lambda word: self._word_lemma(word[0]), phrase.replace("’", "'"))

    def is_ordinary_word(self, word: str) -> bool:
        """Tell whether a short lower-case word is a word too, and not only an acronym."""
        return word in self.kinds or not set(word).isdisjoint("aeiou")

    def is_known_acronym(self, word: str) -> bool:
        """Tell whether an ordinary word, when it stands in capitals, is usually an acronym."""
        return True

    @property
    def matches_inflections(self) -> bool:
        """Whether a term is found in the other forms that it takes in a sentence."""
        has_rules = bool(self._stemmer or self.SEGMENTER_MODULES) or self._has_dictionary
        return has_rules and not self.ATTACHES_FUNCTION_WORDS

    @cached_property
    def _has_dictionary(self) -> bool:
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return self.code in SUPPORTED_LANGUAGES

    def _word_lemma(self, word: str) -> str:
        if word[1:] != word[1:].lower():  # an acronym
            return word
        is_function_word = fold(word) in self.stop_words and len(word) <= _SHORT_WORD
        if is_function_word or not self._has_dictionary:
            return word.lower()
        return self._nominal_lemma(word if self.CAPITALISES_NOUNS else word.lower())

    def _nominal_lemma(self, word: str) -> str:
        """In a noun phrase, what looks like a form of a verb is a participle or a noun."""
        lemma = self._looked_up(word)
        is_verb = lemma.endswith(tuple(self.INFINITIVE_ENDINGS.split())) and not lemma[0].isupper()
        if self.PARTICIPLE_INFLECTION is None or not is_verb or word.startswith(lemma):
            return lemma
        return regex.sub(*self.PARTICIPLE_INFLECTION, word, count=1).removesuffix("s")

    def _looked_up_in_any_case(self, word: str) -> str:
        return self._nominal_lemma(word.capitalize() if self.CAPITALISES_NOUNS else word)

    def _looked_up(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, self.code)
