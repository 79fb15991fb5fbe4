"""The tokens of a batch of documents, as parallel arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from keyspan.arrays import Array, Bools, Floats, Hashes, Ints, Keys, distinct
from keyspan.document import Document, Field, Span
from keyspan.text.folding import BASE
from keyspan.text.kinds import Case, Kind
from keyspan.text.markup import spelling


class Abbreviation(NamedTuple):
    """Where a document defines one: the start and stop of each form's tokens."""

    short: tuple[int, int]
    long: tuple[int, int]


class Types(NamedTuple):
    """The distinct tokens of a batch. What depends on a token alone is worked out once for each."""

    example: Ints  # shape (types,): a token of each
    number: Ints  # shape (tokens,)


def before(values: Array) -> Array:
    """For each token, the value of the token before it."""
    return np.concatenate([values[-1:], values[:-1]])


def after(values: Array) -> Array:
    """For each token, the value of the token after it."""
    return np.concatenate([values[1:], values[:1]])


class Tokens:
    """Every title and text of a batch in a row, each between two full stops of its own.

    The full stops keep any look at a neighbouring token inside the document; an empty title has
    none. An array has the shape (tokens,) unless it is said to have an item for each document.
    `words.RECORD` tells what each holds.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        language: str,
        records: Array,
        field: Ints,
        start: Ints,
    ) -> None:
        self.documents = documents
        self.language = language
        self.document: Ints = field >> 1
        self.in_title: Bools = field & 1 == 0
        self.start: Ints = start
        self.length: Ints = records["length"].astype(np.int64)  # less any markup
        self.end: Ints = start + self.length
        self.key: Keys = records["key"].copy()
        self.scale: Keys = records["scale"].copy()
        self.form: Hashes = records["form"].copy()
        self.suffix: Hashes = records["suffix"].copy()
        self.initial: Ints = records["initial"].copy()
        self.kind: Ints = records["kind"].copy()
        self.case: Ints = records["case"].copy()
        self.role: Ints = records["role"].copy()
        self.joined: Bools = records["joined"].copy()
        self.has_digit: Bools = records["has_digit"].copy()
        self.bound: Bools = np.zeros(len(records), bool)  # no phrase parts it from the one before
        self.sense: Keys = np.zeros(len(records), np.uint64)  # parts an acronym from a like word
        self.among_lower_case: Bools = np.zeros(len(records), bool)  # short, and in capitals
        self.abbreviations: list[Abbreviation] = []

    def __len__(self) -> int:
        return len(self.kind)

    def per_document(self, flags: Bools) -> Floats:
        """How many tokens of each document are flagged."""
        return np.add.reduceat(flags, self._first, dtype=np.int32).astype(float)

    def count_before(self, flags: Bools) -> Ints:
        """How many flagged tokens of the same document come before each token."""
        running: Ints = np.cumsum(flags) - flags
        return running - running[self._first][self.document]

    @cached_property
    def _first(self) -> Ints:
        """Each document's first token."""
        return np.searchsorted(self.document, np.arange(len(self.documents)))

    def spelling(self, start: int, stop: int) -> str:
        """Tokens `start:stop` as the document spells them, on one line."""
        document = self.documents[self.document[start]]
        field = document.title if self.in_title[start] else document.text
        return spelling(field[self.start[start] : self.end[stop - 1]])

    def words(self, tokens: Ints) -> list[str]:
        """Return the spelling of each of these tokens."""
        columns = (self.document, self.in_title, self.start, self.end)
        places = zip(*(column[tokens].tolist() for column in columns), strict=True)
        documents = self.documents
        return [
            spelling((documents[index].title if in_title else documents[index].text)[start:end])
            for index, in_title, start, end in places
        ]

    def span(self, start: int, stop: int) -> Span:
        field: Field = "title" if self.in_title[start] else "text"
        return Span(field, int(self.start[start]), int(self.end[stop - 1]))

    def mentions(self, start: int, stop: int) -> Ints:
        """The tokens from which the document has the stems of tokens `start:stop`."""
        first, end = np.searchsorted(self.document, self.document[start] + np.arange(2))
        runs = sliding_window_view(self.key[first:end], stop - start)
        return first + np.flatnonzero((runs == self.key[start:stop]).all(axis=1))

    @cached_property
    def field(self) -> Ints:
        """The number of each token's title or text, counted through the batch."""
        return 2 * self.document + ~self.in_title

    @cached_property
    def types(self) -> Types:
        """Tokens of a type agree in key, form, suffix, kind, case and digits."""
        spelling = self.form.astype(np.uint64) << np.uint64(32) | self.suffix
        shape = self.kind << 3 | self.case << 1 | self.has_digit
        return Types(*distinct((self.key + spelling) * np.uint64(BASE) + shape))

    @cached_property
    def is_word(self) -> Bools:
        return self.kind < Kind.DROPPED

    @cached_property
    def position(self) -> Ints:
        """Words before each token in its document."""
        return self.count_before(self.is_word)

    @cached_property
    def lengths(self) -> Floats:
        """Words in each document."""
        return self.per_document(self.is_word)

    @cached_property
    def sentence(self) -> Ints:
        """The number of each token's sentence; a title is sentence 0, however many it holds."""
        ends = self.kind >= Kind.FULL_STOP
        ends &= (before(self.kind) < Kind.FULL_STOP) & ~self.in_title
        titled = self.per_document(self.is_word & self.in_title) > 0
        return self.count_before(ends) + (titled[self.document] & ~self.in_title)

    @cached_property
    def cased(self) -> Bools:
        """Whether each document mixes cases, so that a capital means something."""
        upper = self.per_document(self.case == Case.UPPER)
        return (upper <= self.lengths / 2) & (self.per_document(self.case != Case.LOWER) > 0)


def ngram_keys(tokens: Tokens, longest: int) -> Keys:
    """Shape (longest, tokens): in row `n`, the key of the `n + 1` tokens from there."""
    keys = np.empty((longest, len(tokens)), np.uint64)
    keys[0] = tokens.key ^ tokens.sense
    key, scale = (np.resize(column, len(tokens) + longest) for column in (keys[0], tokens.scale))
    for n in range(1, longest):
        np.multiply(keys[n - 1], scale[n : n + len(tokens)], out=keys[n])
        keys[n] += key[n : n + len(tokens)]
    return keys
