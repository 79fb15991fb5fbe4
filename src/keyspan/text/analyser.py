"""The analyser: documents become tokens, and phrases become the keys by which they are matched."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from operator import attrgetter

import numpy as np

from keyspan.arrays import Array, Bools, Ints, Keys
from keyspan.document import Document
from keyspan.text import markup
from keyspan.text.abbreviations import find_abbreviations
from keyspan.text.context import initial_stops, read_terms
from keyspan.text.controls import blank_controls
from keyspan.text.kinds import Case, Kind
from keyspan.text.lang import get_language
from keyspan.text.run_table import RunTable
from keyspan.text.tokens import Tokens, after, before
from keyspan.text.words import RECORD, Runs

# A line shorter than this, followed by a capital, was ended on purpose and not by wrapping.
_WRAPPED_LINE = 45
_LINE_BREAKS = "\n\r\f\v\x85\u2028\u2029"


@dataclass(frozen=True)
class Analyser:
    """Reads one language. Models store their counts by its hashes of stems."""

    language: str
    # For finding listed terms: "TCP/IP" is two tokens, and a Chinese word one for each character.
    splits_compounds: bool = False

    def tokens(self, documents: Sequence[Document]) -> Tokens:
        """Return the tokens of all the titles and texts, with offsets into them as given."""
        fields = list(map(blank_controls, fields_of(documents)))
        marked_up = markup.marked_up_among(fields)
        for index, plain in marked_up.items():
            fields[index] = plain.text
        records, field, start = _read_fields(fields, self)
        abbreviates = initial_stops(records) & (start >= 0) & (np.roll(start, -1) >= 0)
        kept = np.flatnonzero(~abbreviates)
        tokens = Tokens(documents, self.language, records.take(kept), field[kept], start[kept])
        tokens.bound = before(abbreviates)[kept]
        _read_numbers(tokens)
        read_terms(tokens)
        if marked_up:
            markup.as_given(marked_up, tokens.field, tokens.start, tokens.end)
        tokens.abbreviations = find_abbreviations(tokens)
        return tokens

    def keys(self, phrases: Sequence[str]) -> Keys:
        """The key that each phrase has as a candidate; 0 for a phrase without words."""
        return self.polynomials(phrases)[0]

    def polynomials(self, phrases: Sequence[str]) -> tuple[Keys, Keys]:
        """Each phrase's key and scale, as a single token of the same stems would have them."""
        words = [markup.spelling(phrase).split(" ") for phrase in phrases]
        described = iter(_runs(self).of(list(chain.from_iterable(words))))
        packed = [b"".join(islice(described, len(word))) for word in words]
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


def _read_fields(fields: list[str], analyser: Analyser) -> tuple[Array, Ints, Ints]:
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
    return RunTable(_runs(analyser))


@cache
def _runs(analyser: Analyser) -> Runs:
    language = get_language(analyser.language)
    if language.SEGMENTER_MODULES:
        from keyspan.text.segmented import SegmentedRuns

        return SegmentedRuns(language, analyser.splits_compounds)
    return Runs(language, analyser.splits_compounds)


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


def _read_numbers(tokens: Tokens) -> None:
    """Numbers in a row are a telephone number or a table, never part of a name."""
    numeric = tokens.has_digit & (tokens.kind == Kind.NUMBER) | (tokens.kind == Kind.DROPPED)
    beside_number = before(numeric) | after(numeric)
    beside_number |= (after(tokens.kind) == Kind.OPENING) & np.roll(numeric, -2)
    tokens.kind[(tokens.kind == Kind.NUMBER) & beside_number] = Kind.DROPPED
