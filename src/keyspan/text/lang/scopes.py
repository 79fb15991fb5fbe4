"""How far a word such as "no" reaches, by rules that suit most languages."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from keyspan.arrays import is_among
from keyspan.text.folding import fold, form_of
from keyspan.text.kinds import Case, Kind
from keyspan.text.tokens import Tokens

NOUN_PHRASE = 3  # the most words of one

# A "finding" is surely absent, as in "no signs of wear". Of "anything" that is not yet known.
Denied = Literal["anything", "finding", "item", "function"]


class Denials(NamedTuple):
    """The words by which a language denies, each class as words between spaces."""

    of_nouns: str = ""  # as "no" in "no oil leaks"
    of_words: str = ""  # as "not" in "not leaking"
    fillers: str = ""  # that may stand between those and what they deny
    alternatives: str = ""  # as "or" in "no leaks or cracks"


class Scope(NamedTuple):
    """The tokens of one denied phrase."""

    start: int
    stop: int
    of: Denied = "anything"
    is_from_after: bool = False


class ScopeReader:
    def __init__(self, tokens: Tokens, cues: Denials) -> None:
        self.tokens, self.cues = tokens, cues
        self._words: dict[int, str] = {}
        self.fillers, self.alternatives = set(cues.fillers.split()), set(cues.alternatives.split())

    def scopes(self) -> Iterator[Scope]:
        for cues, most_words in ((self.cues.of_nouns, NOUN_PHRASE), (self.cues.of_words, 1)):
            for cue in self.places(cues.split()):
                if not self.is_a_name(cue):
                    yield from self.after_cue(cue, most_words)

    def after_cue(self, cue: int, most_words: int) -> Iterator[Scope]:
        """Yield the phrases that a cue denies: "no leaks, cracks or damage" has three."""
        start = cue + 1
        while True:
            while self.word(start) in self.fillers:
                start += 1
            stop = self.end_of_phrase(start, most_words)
            if stop == start:
                return
            yield Scope(start, stop)
            if not (start := self._next_alternative(stop)):
                return

    def end_of_phrase(self, start: int, most_words: int) -> int:
        tokens, stop, room = self.tokens, start, most_words
        while tokens.kind[stop] == Kind.WORD and not tokens.has_digit[stop]:
            starts_anew = room <= 0 or (stop > start and self.starts_a_clause(stop))
            if starts_anew and not tokens.joined[stop]:
                break
            room = 0 if self.ends_a_phrase(stop) else room - 1
            stop += 1
        return stop

    def starts_a_clause(self, token: int) -> bool:
        return False

    def ends_a_phrase(self, token: int) -> bool:
        """Notes lack punctuation, so a plural ends what is denied."""
        word = self.word(token)
        return word.endswith("s") and not word.endswith(("ss", "us", "gas"))

    def is_a_name(self, cue: int) -> bool:
        """Tell whether a cue is part of a name, as in "no-load test" and "NO synthase"."""
        case = self.tokens.case
        in_capitals = case[cue] == Case.UPPER and case[cue + 1] == Case.LOWER
        return bool(self.tokens.joined[cue + 1] or in_capitals)

    def places(self, words: Iterable[str]) -> list[int]:
        """Return the tokens that are one of the words, even if they were taken for names."""
        forms = np.array([form_of(word) | 1 for word in words], np.uint32)
        example, number = self.tokens.types
        return np.flatnonzero(is_among(self.tokens.form[example] | 1, forms)[number]).tolist()

    def word(self, token: int) -> str:
        """Return a token in lower case, or "." for the end of a sentence."""
        if token not in self._words:
            is_inside = token < len(self.tokens) and self.tokens.kind[token] < Kind.FULL_STOP
            self._words[token] = fold(self.tokens.spelling(token, token + 1)) if is_inside else "."
        return self._words[token]

    def _next_alternative(self, token: int) -> int:
        """Return where the next phrase of a denied list starts, or 0."""
        word = self.word(token)
        if word == "/":  # with a space after it, it parts two clauses
            return token + 1 if self.tokens.end[token] == self.tokens.start[token + 1] else 0
        if word in self.alternatives:
            return token + 1
        if word != ",":
            return 0
        if self.word(token + 1) in self.alternatives:
            return token + 2
        last = token  # of a list of single words: "no leaks, cracks, dents or wear"
        while self.word(last) == "," and self.word(last + 1) not in (*self.alternatives, "."):
            last += 2
        goes_on = self.word(last + (self.word(last) == ",")) in self.alternatives
        return token + 1 if goes_on else 0
