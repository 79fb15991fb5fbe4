"""The analyser: documents become tokens, and phrases become the keys by which they are matched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from operator import attrgetter

import numpy as np

from keyspan.arrays import Array, Bools, Ints, Keys
from keyspan.document import Document
from keyspan.text import spacing
from keyspan.text.language import Kind
from keyspan.text.ngrams import phrase_like
from keyspan.text.run_table import RunTable
from keyspan.text.tokens import Tokens, after, before
from keyspan.text.words import RECORD, Case, Role, Runs, runs_of

# A line shorter than this, followed by a capital, was ended on purpose and not by wrapping.
_WRAPPED_LINE = 45
_LINE_BREAKS = "\n\r\f\v\x85\u2028\u2029"
_IS_ALPHANUMERIC = np.array([chr(code).isalnum() for code in range(128)])


@dataclass(frozen=True)
class Analyser:
    """Version 1. Models store counts by its hashes, so other tokens need another version.

    Two phrases are the same if their words have the same stems in the same order, which gives them
    one key; or if they would have, but for a space or hyphen inside a word.
    """

    language: str

    @property
    def runs(self) -> Runs:
        return runs_of(self.language)

    def tokens(self, documents: Sequence[Document]) -> Tokens:
        tokens = Tokens(documents, self, *read_fields(fields_of(documents), self))
        upper = tokens.case == Case.UPPER
        named = (tokens.role == Role.ACRONYM) & upper & ~before(upper) & ~after(upper)
        tokens.kind[named & tokens.cased[tokens.document]] = Kind.WORD
        read_numbers(tokens)
        return tokens

    def phrase_like(self, tokens: Tokens) -> Bools:
        """Shape (longest, tokens): in row `n`, whether `n + 1` tokens from there make a phrase."""
        return phrase_like(tokens)

    def spelling(self, text: str) -> str:
        """A stretch of a document as a phrase."""
        return " ".join(text.split())

    def spellings(self, texts: list[str]) -> list[str]:
        """As `spelling` for runs of whole tokens. Most are plain words, which need no change."""
        codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
        is_gap = (codes == ord(" ")) | (codes == ord("-"))
        odd = np.flatnonzero(~(_IS_ALPHANUMERIC.take(codes) | is_gap & ~before(is_gap)))
        ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
        spelled = texts.copy()
        for at in set(np.searchsorted(ends, odd, "right").tolist()):
            spelled[at] = self.spelling(texts[at])
        return spelled

    def keys(self, phrases: Sequence[str]) -> Keys:
        """The key that each phrase has as a candidate; 0 for a phrase without words."""
        return self.polynomials(phrases)[0]

    def respaced_keys(self, phrase: str) -> list[int]:
        """The keys of the phrase with a word split or closed up: "data set" for "dataset"."""
        return spacing.respaced_keys(phrase, self.language)

    def closed_form(self, phrase: str) -> str:
        """What "data set", "Data-Sets" and "dataset" have in common."""
        return spacing.closed_form(phrase, self.language)

    def closed_forms(self, phrases: Sequence[str]) -> list[str]:
        return spacing.closed_forms(phrases, self.language)

    def polynomials(self, phrases: Sequence[str]) -> tuple[Keys, Keys]:
        """Each phrase's key and scale, as a single token of the same stems would have them."""
        words = [self.spelling(phrase).split(" ") for phrase in phrases]
        described = iter(self.runs.of(list(chain.from_iterable(words))))
        packed = [b"".join(islice(described, len(one))) for one in words]
        records = np.frombuffer(b"".join(packed), RECORD)
        sizes = np.fromiter(map(len, packed), np.int64, len(packed)) // RECORD.itemsize
        first = np.cumsum(sizes) - sizes
        keys, scales = np.zeros(len(packed), np.uint64), np.ones(len(packed), np.uint64)
        longer = np.arange(len(packed))
        for n in range(sizes.max(initial=0)):
            longer = longer[sizes[longer] > n]
            token = records[first[longer] + n]
            keys[longer] = keys[longer] * token["scale"] + token["key"]
            scales[longer] *= token["scale"]
        return keys, scales


def fields_of(documents: Sequence[Document]) -> list[str]:
    return list(chain.from_iterable(map(attrgetter("title", "text"), documents)))


def read_fields(fields: list[str], analyser: Analyser) -> tuple[Array, Ints, Ints]:
    """The records of all fields, with each one's field and its offset there."""
    lengths = np.fromiter(map(len, fields), np.int64, len(fields))
    numbers = np.flatnonzero(lengths | np.arange(len(fields)) & 1)  # all but the empty titles
    text = f". {' . . '.join(map(fields.__getitem__, numbers.tolist()))} ." if fields else ""
    # Spaces around line breaks keep the runs short, and so likely to be known already.
    for line_break in filter(text.__contains__, _LINE_BREAKS):
        text = text.replace(line_break, f" {line_break} ")
    text = text.replace("\r  \n", "\r\n") if "\r" in text else text
    records, start = _run_table(analyser).read(text)
    is_break = records["kind"] == Kind.LINE_BREAK
    if has_breaks := is_break.any():
        start -= 2 * np.cumsum(is_break) - is_break
    field_starts = np.append(0, np.cumsum(lengths[numbers] + len(" . . ")))
    sizes = np.diff(np.searchsorted(start, field_starts))
    field, start = numbers.repeat(sizes), start - (field_starts[:-1] + len(". ")).repeat(sizes)
    if not has_breaks:
        return records, field, start
    kept = np.flatnonzero(~_wraps(records, field, start))
    return records.take(kept), field[kept], start[kept]


@cache
def _run_table(analyser: Analyser) -> RunTable:
    return RunTable(analyser.runs)


def _wraps(records: Array, field: Ints, start: Ints) -> Bools:
    """The line breaks that only wrap a sentence."""
    is_break = records["kind"] == Kind.LINE_BREAK
    breaks = np.flatnonzero(is_break)
    first_line = np.diff(field[breaks], prepend=-1) != 0
    # Measured between tokens, so that Windows line ends and indents change nothing.
    line_start = start[np.minimum(np.roll(breaks, 1) + 1, len(start) - 1)]
    short = start[breaks - 1] + records["length"][breaks - 1] - line_start < _WRAPPED_LINE
    capital_next = records["case"][breaks + 1] != Case.LOWER
    blank_line = is_break[breaks - 1] | is_break[breaks + 1]
    wraps = np.zeros(len(records), bool)
    wraps[breaks] = ~(blank_line | capital_next & (first_line | short))
    return wraps


def read_numbers(tokens: Tokens) -> None:
    """Numbers in a row are a telephone number or a table, never part of a name."""
    numeric = tokens.has_digit & (tokens.kind == Kind.NUMBER) | (tokens.kind == Kind.DROPPED)
    beside_number = before(numeric) | after(numeric)
    beside_number |= (after(tokens.kind) == Kind.OPENING) & np.roll(numeric, -2)
    tokens.kind[(tokens.kind == Kind.NUMBER) & beside_number] = Kind.DROPPED
