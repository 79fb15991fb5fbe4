"""Finding listed phrases in documents, in any spelling that is the same term."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from keyspan.arrays import Bools, Ints, first_places
from keyspan.document import Document, Span, batches
from keyspan.text.analyser import Analyser
from keyspan.text.folding import fold, form_of
from keyspan.text.kinds import Case
from keyspan.text.lang import get_language
from keyspan.text.mentions import Mentions
from keyspan.text.same_term import is_acronym
from keyspan.text.term_text import TermText, words_of
from keyspan.text.tokens import Tokens

_ONLY_WORDS = re.compile(r"[\w\s'’/+#‐‑–-]*")
_WORD = re.compile(r"\w+(?:'(?:t\b)?)?")
_PREFIX = re.compile(r"^\w+-(?=\w+$)")
_TOKEN = re.compile(r"[^\W\u2e80-\U0003ffff]+|\w")  # in Chinese, each character may be one


class PhraseIndex:
    """Phrases to look for. If two are one term, the spelling decides, or else their order."""

    def __init__(
        self,
        phrases: Sequence[str],
        analyser: Analyser,
        is_shouted: bool = False,
        text_of: Callable[[Tokens], TermText] = TermText.of,
        short_forms: Sequence[bool] = (),
    ) -> None:
        """Index the phrases.

        Args:
            is_shouted: Whether the list is in capitals, so that "PUMP" is the word too.
            text_of: Makes what is searched.
            short_forms: Which phrases are listed with their long form: see `are_short_forms`.
        """
        self._is_short_form = np.zeros(len(phrases) + 1, bool)
        self._is_short_form[: len(short_forms)] = short_forms
        self._phrases, self._longest = phrases, most_tokens(phrases)
        keys, spellings = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)]
        for batch in batches(map(Document, phrases)):
            tokens = analyser.tokens(batch)
            bounds = np.searchsorted(tokens.field, np.arange(2 * len(batch) + 1))
            text, runs = text_of(tokens), (bounds[1::2] + 1, bounds[2::2] - 1)  # less the stops
            keys.append(text.keys(*runs))
            spellings.append(text.spellings(*runs))
        self.keys, self.spellings = np.concatenate(keys), np.concatenate(spellings)
        in_capitals = np.array([is_acronym(phrase, analyser.language) for phrase in phrases], bool)
        self._acronyms = np.flatnonzero(in_capitals)
        self.is_acronym: Bools = in_capitals & (not is_shouted)
        self._word_keys = self.keys * ~self.is_acronym
        stop_words = get_language(analyser.language).stop_words.keys() | {"w"}  # as in "w/ new"
        # The "in" of "in-patient" is a prefix, so that "in patients" is not its plural.
        words = (_WORD.findall(_PREFIX.sub("", fold(phrase))) for phrase in phrases)
        self._stop_words = np.array([sum(map(stop_words.__contains__, own)) for own in words], int)

    def __len__(self) -> int:
        """The number of phrases that have words."""
        return int(np.count_nonzero(self.keys))

    def find(self, text: TermText, starts: Ints | None = None) -> Mentions:
        """Return the mentions in order of place, numbered as listed. `starts` are tokens to try."""
        start, stop, key = text.runs_with(self.keys[self.keys != 0], self._longest, starts)
        number = self._as_words(text, start, stop, first_places(key, self._word_keys))
        self._read_acronyms(text, start, stop, number)
        is_whole = ~text.in_idiom[start] & ~text.in_idiom[stop] & ~_cuts_words(text, start, stop)
        found = Mentions(number, start, stop).where((number >= 0) & is_whole)
        return self._with_defined_forms(text, found)

    def _as_words(self, text: TermText, start: Ints, stop: Ints, same_term: Ints) -> Ints:
        marks, stop_words = np.zeros((2, len(start)), int)
        for longer, token in words_of(start, stop):
            marks[longer] += text.key[token] == 0
            stop_words[longer] += text.is_stop_word[token]
        # These match only as they are spelled: "a typical" is not "atypical".
        is_doubtful = (marks > 0) | (stop_words > self._stop_words[same_term])
        is_doubtful |= stop_words == stop - start  # the German "wegen" is no plural of "Weg"
        as_spelled = first_places(text.spellings(start, stop), self.spellings * ~self.is_acronym)
        number = np.where((as_spelled >= 0) | is_doubtful, as_spelled, same_term)
        return np.where(text.is_acronym[start] & (stop - start == 1), -1, number)

    def _read_acronyms(self, text: TermText, start: Ints, stop: Ints, number: Ints) -> None:
        """Give each listed acronym the tokens that have its letters and its capitals."""
        listed: dict[tuple[int, int], int] = {}
        for index in reversed(self._acronyms.tolist()):
            word = self._phrases[index].rstrip("s")
            cases = (Case.UPPER,) if word.isupper() else (Case.UPPER, Case.CAPITAL)
            # The lowest bit of a form only tells that a stop word is a name.
            forms = (form_of(fold(word) + ending) | 1 for ending in ("", "s"))
            listed |= {(form, case): index for form in forms for case in cases}
        if listed:
            rows = np.flatnonzero((text.case[start] != Case.LOWER) & (stop - start == 1))
            tokens = (text.form[start[rows]] | 1).astype(np.int64) << 2 | text.case[start[rows]]
            place = first_places(tokens, np.array([form << 2 | case for form, case in listed]))
            number[rows[place >= 0]] = np.array(list(listed.values()))[place[place >= 0]]

    def _with_defined_forms(self, text: TermText, found: Mentions) -> Mentions:
        """Add the abbreviations that a document defines for a listed phrase, and the reverse."""
        start = np.flatnonzero(text.defined_size)
        if not len(start):
            return found
        # Where a document says "cochlear implant (CI)", the "CI" of another term is not meant.
        is_defined = text.defined_size[found.start] == found.stop - found.start
        found = found.where(~(is_defined & self._is_short_form[found.number]))
        number = first_places(text.defined_key[start], self.keys)
        number[self._is_short_form[number] & (text.defined_size[start] < 0)] = -1
        defined = Mentions(number, start, start + np.abs(text.defined_size[start]))
        both = Mentions(*map(np.append, found, defined.where(number >= 0)))
        return both.where(np.lexsort((-both.stop, both.start)))


def precedence(form: str, state: str) -> tuple[bool, int, str]:
    """Return a sort key for listed forms. An unlisted spelling goes to the first of its term."""
    return state != "accepted", len(form), fold(form)


def are_short_forms(forms: Sequence[str]) -> list[bool]:
    """Tell which of one term's forms are single words beside a long form."""
    has_long_form = any(" " in form for form in forms)
    return [has_long_form and " " not in form for form in forms]


def _cuts_words(text: TermText, start: Ints, stop: Ints) -> Bools:
    """Find the runs that are no part of a Chinese compound, but pieces of other words."""
    word_starts = np.zeros(len(start), int)
    for longer, token in words_of(start + 1, stop):
        word_starts[longer] += ~text.inside_word[token]
    starts_inside, ends_inside = text.inside_word[start], text.inside_word[stop]
    # A compound ends in its head, so one character counts only there: 泵 in 液压泵.
    return ends_inside & ((stop - start == 1) | starts_inside & (word_starts > 0))


def most_tokens(phrases: Iterable[str]) -> int:
    """A hyphenated phrase can stand in a text as several words, with marks between them."""
    return max((1 + 2 * len(_TOKEN.findall(phrase)) for phrase in phrases), default=0)


def locate(tokens: Tokens, phrases: Sequence[Sequence[str]]) -> list[dict[str, list[Span]]]:
    """Return where each document has the stems of its own labels, as the benchmarks count them."""
    wanted: dict[tuple[int, int], list[str]] = defaultdict(list)
    for index, own in enumerate(phrases):
        distinct = list(dict.fromkeys(own))
        for phrase, key in zip(
            distinct, Analyser(tokens.language).keys(distinct).tolist(), strict=True
        ):
            wanted[index, key].append(phrase)
    keys = np.array([key for _, key in wanted if key], np.uint64)
    runs = TermText.of_stems(tokens).runs_with(
        keys, most_tokens(phrase for own in phrases for phrase in own)
    )
    found: list[dict[str, list[Span]]] = [{} for _ in tokens.documents]
    for start, stop, key in zip(*(column.tolist() for column in runs), strict=True):
        index = int(tokens.document[start])
        for phrase in wanted.get((index, key), ()):
            spelling = tokens.spelling(start, stop)
            plain = tokens.key[start:stop].all() or _ONLY_WORDS.fullmatch(spelling)
            if (plain and _ONLY_WORDS.fullmatch(phrase)) or _tight(spelling) == _tight(phrase):
                found[index].setdefault(phrase, []).append(tokens.span(start, stop))
    return found


def _tight(text: str) -> str:
    return "".join(fold(text).split())
