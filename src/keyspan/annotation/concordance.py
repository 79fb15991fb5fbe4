"""Where every form stands in the corpus, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyspan.document import Document, Field, Span
from keyspan.parallel import batches
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, Tokens
from keyspan.text.words import BASE

_PADDING = 3  # the full stops that `Tokens` puts before a text without a title; one follows it


@dataclass(frozen=True)
class Mentions:
    """Sorted by form, then by place. `start` and `stop` count the corpus's tokens."""

    numbers: dict[str, int]
    form: Array
    start: Array
    stop: Array

    def rows(self, form: str) -> range:
        return range(*np.searchsorted(self.form, np.add(self.numbers[form], (0, 1))))


class Concordance:
    """The tokens of all documents in a row."""

    def __init__(self, documents: Sequence[Document], language: str) -> None:
        self.documents, self.language = documents, language
        parts, done = [], 0
        for batch in batches(documents or [Document("")]):
            tokens = Tokens(batch, language)
            places = (tokens.document + done, tokens.start, tokens.end)
            words = (tokens.in_title, tokens.kind, tokens.key, tokens.scale, tokens.form)
            parts.append((*(one.astype(np.int32) for one in places), *words))
            done += len(batch)
        columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
        self.document, self.start, self.end, self.in_title, kind = columns[:5]
        self._key, self._scale, self._form = columns[5:]
        self.content: Array = kind == Kind.WORD

    def span(self, start: int, stop: int) -> Span:
        field: Field = "title" if self.in_title[start] else "text"
        return Span(field, int(self.start[start]), int(self.end[stop - 1]))

    def mentions(self, forms: Sequence[str]) -> Mentions:
        """As in `extract --vocabulary`, an unlisted spelling goes to a form with its stems."""
        keys, spellings, prefixes = _hashes(forms, self.language)
        start = np.arange(len(self._key))
        key, spelling = np.zeros((2, len(start)), np.uint64)
        plain = np.ones(len(start), bool)
        found = [np.zeros((3, 0), int)]
        for n, known in enumerate(prefixes):
            last = np.minimum(start + n, len(self._key) - 1)
            key = key * self._scale[last] + self._key[last]
            alive = _find(key, known) >= 0
            start, key, last = start[alive], key[alive], last[alive]
            spelling = spelling[alive] * np.uint64(BASE) + self._form[last]
            plain = plain[alive] & (self._key[last] != 0)
            form = _find(spelling, spellings)
            loose = (form < 0) & plain
            form[loose] = _find(key[loose], keys)
            found.append(np.stack([form, start, start + n + 1])[:, form >= 0])
        form, start, stop = np.concatenate(found, axis=1)
        order = np.lexsort((start, form))
        numbers = {text: number for number, text in enumerate(forms)}
        return Mentions(numbers, form[order], start[order], stop[order])


def _hashes(forms: Sequence[str], language: str) -> tuple[Array, Array, list[Array]]:
    """Each form's key and the hash of its spelling, and the keys of its first 1, 2, … tokens."""
    tokens = Tokens([Document(form) for form in forms or [""]], language)
    sizes = np.bincount(tokens.document)
    first, sizes = np.cumsum(sizes) - sizes + _PADDING, sizes - _PADDING - 1
    keys, spellings = np.zeros((2, len(sizes)), np.uint64)
    prefixes = []
    for n in range(sizes.max()):
        longer = np.flatnonzero(sizes > n)
        token = first[longer] + n
        keys[longer] = keys[longer] * tokens.scale[token] + tokens.key[token]
        spellings[longer] = spellings[longer] * np.uint64(BASE) + tokens.form[token]
        prefixes.append(keys[longer])
    return keys, spellings, prefixes


def _find(wanted: Array, values: Array) -> Array:
    """The first place of each wanted value among the values, or -1."""
    distinct, first = np.unique(values, return_index=True)
    at = np.minimum(np.searchsorted(distinct, wanted), len(distinct) - 1)
    return np.where(distinct[at] == wanted, first[at], -1)
