"""The abbreviations that a text defines: "magnetic resonance imaging (MRI)", or the reverse.

The match of letters to words follows Schwartz and Hearst (2003).
"""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from keyspan.text.folding import fold
from keyspan.text.kinds import Case, Kind
from keyspan.text.tokens import Abbreviation, Tokens

_MOST_LETTERS = 10
_MOST_SHORT_TOKENS = 3
_MOST_LONG_TOKENS = 12


def find_abbreviations(tokens: Tokens) -> list[Abbreviation]:
    kind = tokens.kind
    opening = np.flatnonzero(kind == Kind.OPENING)
    opening = opening[(kind[opening - 1] == Kind.WORD) & (kind[opening + 1] == Kind.WORD)]
    near = opening + np.arange(-1, _MOST_SHORT_TOKENS + 1)[:, None]
    has_capital = tokens.case.take(near, mode="clip").any(axis=0)
    opening = opening[has_capital | ~tokens.cased[tokens.document[opening]]]
    if not len(opening):
        return []
    reader = _Reader(tokens)
    return [
        abbreviation for bracket in opening.tolist() for abbreviation in reader.definition(bracket)
    ]


class _Reader:
    """Memory views give single items fastest."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._kind, self._case = tokens.kind.data, tokens.case.data
        self._tied = (tokens.joined | tokens.bound).data
        self._cased = tokens.cased[tokens.document].data
        self._initial = tokens.initial.data

    def definition(self, bracket: int) -> Iterator[Abbreviation]:
        kind, stop = self._kind, bracket + 1
        while kind[stop] < Kind.DROPPED and stop - bracket <= _MOST_LONG_TOKENS:
            stop += 1
        if kind[stop] not in (Kind.CLOSING, Kind.COMMA):
            return
        inside = (bracket + 1, stop)
        if letters := self._letters(*inside):
            start = bracket
            while kind[start - 1] <= Kind.COMMA and bracket - start < _MOST_LONG_TOKENS:
                start -= 1
            # "Risk rose with occasional partners (OR, 3.25)" only reports a figure.
            is_figure = kind[stop] == Kind.COMMA and kind[stop + 1] == Kind.NUMBER
            if (first := self._long_form(letters, start, bracket, is_figure)) is not None:
                yield Abbreviation(inside, (first, bracket))
        elif not self._tied[bracket - 1]:
            letters = self._letters(bracket - 1, bracket)
            if letters and self._long_form(letters, *inside) == bracket + 1:
                yield Abbreviation((bracket - 1, bracket), inside)

    def _letters(self, start: int, stop: int) -> str:
        """Those of a short form; none if the tokens do not look like one."""
        if stop - start > _MOST_SHORT_TOKENS or not all(self._tied[start + 1 : stop]):
            return ""
        if self._cased[start] and max(self._case[start:stop]) == Case.LOWER:
            return ""
        short = self._tokens.spelling(start, stop)
        is_plural = short[-1] == "s" and short[-2:-1].isupper()
        letters = "".join(filter(str.isalnum, fold(short[:-1] if is_plural else short)))
        is_name = self._cased[start] and short[1:].islower() and stop - start == 1
        return letters if 2 <= len(letters) <= (3 if is_name else _MOST_LETTERS) else ""

    def _long_form(self, letters: str, start: int, stop: int, initials: bool = False) -> int | None:
        """The first token of the words before `stop` that the letters abbreviate."""
        words = [token for token in range(start, stop) if self._kind[token] <= Kind.NUMBER]
        first: int | None
        if "".join(chr(self._initial[token]) for token in words[-len(letters) :]) == letters:
            first = words[-len(letters)]
        elif self._cased[start] and not initials:
            most = min(len(letters) + 3, 2 * len(letters))
            first = self._spelled_out(letters, max(start, stop - most), stop)
        else:
            return None
        while first is not None and self._tied[first]:
            first -= 1
        return first

    def _spelled_out(self, letters: str, start: int, stop: int) -> int | None:
        words = [fold(self._tokens.spelling(token, token + 1)) for token in range(start, stop)]
        text = " ".join(words).removesuffix("s")  # "TS" is not "temperatures"
        position = len(text)
        for letter in reversed(letters[1:]):
            position = text.rfind(letter, 0, max(position, 0))
        # The last word must give a letter too, or "the pump was replaced (PM)" would define one.
        if position < 0 or letters in words or not set(letters[1:]) & set(words[-1]):
            return None
        offsets = accumulate((len(word) + 1 for word in words), initial=0)
        for token, word, offset in reversed(
            list(zip(range(start, stop), words, offsets, strict=False))
        ):
            if self._kind[token] > Kind.STOP_WORD:
                return None
            opens = word.lstrip("0123456789,-'′").startswith(letters[0]) or word[0] == letters[0]
            if offset < position and opens and self._kind[token] == Kind.WORD:
                return token if len(text) - offset > len(letters) + 1 else None
        return None
