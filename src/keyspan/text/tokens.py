"""The tokens of a batch of documents, as parallel arrays."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyspan.document import Document
from keyspan.text.language import Kind
from keyspan.text.words import RECORD, Case, Role, runs_of

Array = NDArray[Any]

# Models store counts by these tokens' hashes: raise it whenever a text would get other ones.
TOKENISER_VERSION = 1
# A line shorter than this, followed by a capital, was ended on purpose and not by wrapping.
_WRAPPED_LINE = 45
_LINE_BREAK = re.compile(r"[\n\r\f\v\x85\u2028\u2029](?:(?<=\r)\n)?")


def before(values: Array) -> Array:
    """For each token, the value of the token before it."""
    return np.roll(values, 1)


def after(values: Array) -> Array:
    """For each token, the value of the token after it."""
    return np.roll(values, -1)


class Tokens:
    """Every title and text of a batch in a row, each between two full stops of its own.

    The full stops keep any look at a neighbouring token inside the document.
    """

    def __init__(self, documents: Sequence[Document], language: str) -> None:
        self.documents = documents
        self.language = language
        fields = [part for document in documents for part in (document.title, document.text)]
        records, field, start = _read(fields, language)
        kept = np.flatnonzero(~_wraps(records, field, start))
        records, field = records.take(kept), field[kept]

        self.document: Array = field >> 1
        self.in_title: Array = field & 1 == 0
        self.start: Array = start[kept]
        self.end: Array = self.start + records["length"]
        self.key: Array = records["key"].copy()
        self.scale: Array = records["scale"].copy()
        self.form: Array = records["form"].copy()
        self.suffix: Array = records["suffix"].copy()
        self.initial: Array = records["initial"].copy()
        self.kind: Array = records["kind"].copy()
        self.case: Array = records["case"].copy()
        self.role: Array = records["role"].copy()
        self.joined: Array = records["joined"].copy()
        self.has_digit: Array = records["has_digit"].copy()
        self._read_in_context()

    def __len__(self) -> int:
        return len(self.kind)

    def per_document(self, values: Array) -> Array:
        """The sum of a value over each document's tokens."""
        return np.bincount(self.document, values, len(self.documents))

    def count_before(self, flags: Array) -> Array:
        """How many flagged tokens of the same document come before each token."""
        running = np.cumsum(flags) - flags
        first = np.searchsorted(self.document, np.arange(len(self.documents)))
        return running - running[first][self.document]

    def spelling(self, start: int, stop: int) -> str:
        """Tokens `start:stop` as the document spells them, on one line."""
        document = self.documents[self.document[start]]
        field = document.title if self.in_title[start] else document.text
        return " ".join(field[self.start[start] : self.end[stop - 1]].split())

    @cached_property
    def is_word(self) -> Array:
        return self.kind < Kind.DROPPED

    @cached_property
    def position(self) -> Array:
        """Words before each token in its document."""
        return self.count_before(self.is_word)

    @cached_property
    def lengths(self) -> Array:
        """Words in each document."""
        return self.per_document(self.is_word)

    @cached_property
    def sentence(self) -> Array:
        """The number of each token's sentence; a title is sentence 0, however many it holds."""
        ends = self.kind >= Kind.FULL_STOP
        ends &= (before(self.kind) < Kind.FULL_STOP) & ~self.in_title
        titled = self.per_document(self.is_word & self.in_title) > 0
        return self.count_before(ends) + (titled[self.document] & ~self.in_title)

    @cached_property
    def cased(self) -> Array:
        """Whether each document mixes cases, so that a capital means something."""
        upper = self.per_document(self.case == Case.UPPER)
        return (upper <= self.lengths / 2) & (self.per_document(self.case != Case.LOWER) > 0)

    def _read_in_context(self) -> None:
        upper = self.case == Case.UPPER
        named = (self.role == Role.ACRONYM) & upper & ~before(upper) & ~after(upper)
        self.kind[named & self.cased[self.document]] = Kind.WORD
        # Numbers in a row are a telephone number or a table, never part of a name.
        numeric = self.has_digit & (self.kind == Kind.NUMBER) | (self.kind == Kind.DROPPED)
        beside_number = before(numeric) | after(numeric)
        beside_number |= (after(self.kind) == Kind.OPENING) & np.roll(numeric, -2)
        self.kind[(self.kind == Kind.NUMBER) & beside_number] = Kind.DROPPED


def phrase_keys(phrases: Sequence[str], language: str) -> Array:
    """The key that each phrase has as a candidate; 0 for a phrase without words."""
    return polynomials(phrases, language)[0]


def polynomials(phrases: Sequence[str], language: str) -> tuple[Array, Array]:
    """Each phrase's key and scale, as a single token of the same stems would have them."""
    runs = runs_of(language)
    packed = [b"".join(map(runs.__getitem__, phrase.split())) for phrase in phrases]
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


def _read(fields: list[str], language: str) -> tuple[Array, Array, Array]:
    """The records of all fields, with each one's field and its offset there."""
    padded = [f". {field} ." for field in fields]
    # Spaces around line breaks keep the runs short, and so likely to be known already.
    runs = _LINE_BREAK.sub(r" \g<0> ", " ".join(padded)).split(" ")
    packed = list(map(runs_of(language).__getitem__, runs))
    records = np.frombuffer(b"".join(packed), RECORD)
    widths = np.fromiter(map(len, runs), np.int64, len(runs)) + 1
    counts = np.fromiter(map(len, packed), np.int64, len(runs)) // RECORD.itemsize
    start = np.repeat(np.cumsum(widths) - widths, counts) + records["offset"]
    is_break = records["kind"] == Kind.LINE_BREAK
    start -= 2 * np.cumsum(is_break) - is_break
    field_starts = np.cumsum([0, *(len(field) + 1 for field in padded)])
    field = np.searchsorted(field_starts, start, side="right") - 1
    return records, field, start - field_starts[field] - len(". ")


def _wraps(records: Array, field: Array, start: Array) -> Array:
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
