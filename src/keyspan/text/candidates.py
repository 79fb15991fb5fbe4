"""Runs of tokens that could be keyphrases, grouped by document and key."""

from functools import cached_property

import numpy as np

from keyspan.arrays import (
    Array,
    Bools,
    Floats,
    Ints,
    Keys,
    dense_ranks,
    descending_order,
    is_among,
    stable_order,
    sums,
)
from keyspan.document import Span
from keyspan.text.kinds import Kind
from keyspan.text.tokens import Tokens

NOTE_WORDS = 30  # a document up to this long is a note, such as a work order
_DOCUMENT_BITS = 16


class Candidates:
    """Candidates in order of document, with their occurrences.

    `start`, `stop` and `owner` have the shape (occurrences,): the tokens are `start:stop`. Most
    candidates occur once, so the `first` occurrence of each comes before all the later ones.
    `document`, `key` and `count` have the shape (candidates,).
    """

    def __init__(self, tokens: Tokens, start: Ints, stop: Ints, key: Keys) -> None:
        """From occurrences in order of place."""
        identity = pair_with_document(tokens.document[start], key)
        order = stable_order(identity)
        identity = identity[order]
        is_first = np.ones(len(order), bool)
        is_first[1:] = identity[1:] != identity[:-1]
        first, later = np.flatnonzero(is_first), np.flatnonzero(~is_first)
        order = order[np.append(first, later)]

        self.tokens = tokens
        self.start: Ints = start[order]
        self.stop: Ints = stop[order]
        self.owner: Ints = np.append(np.arange(len(first)), later - np.arange(1, len(later) + 1))
        self.first, self._later = slice(len(first)), slice(len(first), None)
        self.count: Ints = np.diff(first, append=len(order))
        self.head: Ints = self.start[self.first]  # the first token of each first occurrence
        self.document: Ints = tokens.document[self.head]
        self.key: Keys = key[order[self.first]]
        self._second: Ints = len(first) + first - self.owner[self.first]

    def __len__(self) -> int:
        return len(self.count)

    def clear_cache(self) -> None:
        """What can be worked out again takes three times the memory of the rest."""
        for name, member in vars(Candidates).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

    def total(self, values: Array) -> Floats:
        """The sum of a value over each candidate's occurrences."""
        return self._over_occurrences(np.add, values.astype(float))

    def mean(self, values: Array) -> Floats:
        total = self.total(values)
        return np.divide(total, self._real_count, out=total)

    def most(self, values: Array) -> Array:
        if values.dtype == bool:
            return self.most(values.view(np.uint8)).view(bool)
        with np.errstate(invalid="ignore"):  # NaN is a value like any other
            return self._over_occurrences(np.maximum, values.copy())

    def _over_occurrences(self, combine: np.ufunc, values: Array) -> Array:
        combine.at(values[self.first], self.owner[self._later], values[self._later])
        return values[self.first]

    @cached_property
    def _real_count(self) -> Floats:
        return self.count.astype(float)

    @property
    def last(self) -> Ints:
        """Each candidate's last occurrence."""
        return np.where(self.count > 1, self._second + self.count - 2, self.owner[self.first])

    def best_in_document(self, values: Array) -> Floats:
        """For each candidate, the highest value among its document's candidates."""
        sizes = np.diff(self.bounds)
        best = np.maximum.reduceat(values, self.bounds[:-1][sizes > 0])
        return np.repeat(best.astype(float), sizes[sizes > 0])

    def ranking(self, scores: Floats) -> Ints:
        """Candidates by document and then best first; of equals, the earlier and longer."""
        best_first = self._by_place.take(descending_order(scores.take(self._by_place)))
        return best_first.take(stable_order(self.document.take(best_first)))

    @cached_property
    def _by_place(self) -> Ints:
        return stable_order(self.head * self.longest - self.size)

    def ranks(self, scores: Floats) -> Ints:
        """Each candidate's place in its document, from 0."""
        ranks = np.empty(len(self), np.int64)
        ranks[self.ranking(scores)] = np.arange(len(self)) - self.bounds[self.document]
        return ranks

    def among(self, documents: Ints, keys: Keys) -> Bools:
        """Whether each candidate is one of the given (document, key) pairs."""
        return is_among(
            pair_with_document(self.document, self.key), pair_with_document(documents, keys)
        )

    def occurrences(self, chosen: Ints) -> Ints:
        """Those of these candidates, in turn."""
        count = self.count[chosen]
        places = np.cumsum(count) - count
        rows = np.repeat(self._second[chosen] - 1 - places, count)
        rows += np.arange(len(rows))
        rows[places] = chosen
        return rows

    def spans(self, candidate: int) -> list[Span]:
        second = self._second[candidate]
        rows = (candidate, *range(second, second + self.count[candidate] - 1))
        return [self.tokens.span(self.start[row], self.stop[row]) for row in rows]

    @cached_property
    def longest(self) -> int:
        """The most tokens of any occurrence."""
        return int((self.stop - self.start).max(initial=1))

    @cached_property
    def bounds(self) -> Ints:
        """Document `d` has the candidates `bounds[d]:bounds[d + 1]`."""
        return np.searchsorted(self.document, np.arange(len(self.tokens.documents) + 1))

    @cached_property
    def tail(self) -> Ints:
        """The last token of each candidate's first occurrence."""
        return self.stop[self.first] - 1

    @cached_property
    def size(self) -> Ints:
        return self.tail - self.head + 1

    @cached_property
    def words(self) -> Ints:
        """Shape (longest, candidates): the tokens of a first occurrence, its last one repeated."""
        return np.minimum(self.head + np.arange(self.longest)[:, None], self.tail)

    def word_sum(self, values: Array) -> Array:
        """The sum of a token value over each candidate's words."""
        if values.dtype.kind == "f":  # running sums would depend on the rest of the batch
            return self._over_words(np.add, values)
        running = np.cumsum(values, dtype=np.int64)
        return running[self.tail] - running[self.head - 1]

    def word_most(self, values: Array) -> Array:
        return self._over_words(np.maximum, values)

    def word_least(self, values: Array) -> Array:
        return self._over_words(np.minimum, values)

    def by_word(self, of_tokens: Array, of_candidates: Array) -> tuple[Array, Array]:
        """For each word of each candidate, the token's value and the candidate's."""
        _, words, order = self._by_size
        own = of_candidates[order]
        return of_tokens[np.concatenate(words)], np.concatenate(
            [own[: len(word)] for word in words]
        )

    def _over_words(self, combine: np.ufunc, values: Array) -> Array:
        """Long candidates are few, so each further word is taken only for those that have it."""
        place, words, _ = self._by_size
        result = values.take(words[0])
        for further in words[1:]:
            part = result[: len(further)]
            combine(part, values.take(further), out=part)
        return result.take(place)

    @cached_property
    def _by_size(self) -> tuple[Ints, list[Ints], Ints]:
        """With the longest first: each candidate's place, their nth words, and they themselves."""
        order = np.argsort(-self.size.astype(np.int16), kind="stable")
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        head = self.head[order]
        words = [head[: np.count_nonzero(self.size > n)] + n for n in range(self.longest)]
        return place, words, order

    @cached_property
    def grid(self) -> Ints:
        """`grid[n, token]` is the candidate of `n` tokens that starts there, or -1."""
        grid = np.full((self.longest + 2, len(self.tokens)), -1, np.int32)
        grid.ravel()[(self.stop - self.start) * len(self.tokens) + self.start] = self.owner
        return grid

    @cached_property
    def longer(self) -> tuple[Ints, Ints]:
        """For each occurrence, the candidates with one more token on its left and right, or -1."""
        places = (self.stop - self.start + 1) * len(self.tokens) + self.start
        return self.grid.take(places - 1).astype(int), self.grid.take(places).astype(int)

    @cached_property
    def shorter(self) -> tuple[Ints, Ints]:
        """For each candidate, those without its last token and without its first, or -1."""
        places = (self.size - 1) * len(self.tokens) + self.head
        return self.grid.take(places).astype(int), self.grid.take(places + 1).astype(int)

    def at(self, start: int, stop: int) -> int:
        """The candidate that has these tokens, or -1."""
        return int(self.grid[min(stop - start, self.longest + 1), start])

    @cached_property
    def other_form(self) -> Ints:
        """The candidate that is each one's abbreviation or long form, or -1."""
        other = np.full(len(self), -1)
        for abbreviation in self.tokens.abbreviations:
            short, long = self.at(*abbreviation.short), self.at(*abbreviation.long)
            if min(short, long) >= 0 and short != long and max(other[short], other[long]) < 0:
                other[short], other[long] = long, short
        return other

    @cached_property
    def stem_group(self) -> Ints:
        """A number for each token, shared by the tokens of its document that have its stem."""
        return dense_ranks(pair_with_document(self.tokens.document, self.tokens.key))

    def stem_total(self, values: Array) -> Floats:
        """For each content word, the sum of a value over its stem's tokens in the document."""
        totals = sums(self._content_group, values, 1)
        totals[0] = 0
        return totals[self._content_group]

    @cached_property
    def _content_group(self) -> Ints:
        return (self.stem_group + 1) * (self.tokens.kind == Kind.WORD)

    @cached_property
    def word_count(self) -> Floats:
        """For each content word, how often its document has its stem; 0 for other tokens."""
        return self.stem_total(np.ones(len(self.tokens)))

    @cached_property
    def in_note(self) -> Bools:
        return self.tokens.lengths[self.document] <= NOTE_WORDS

    @cached_property
    def whole(self) -> Bools:
        """Whether each occurrence has no content word on either side."""
        content = self.tokens.kind == Kind.WORD
        return ~content[self.start - 1] & ~content[self.stop]


def pair_with_document(documents: Ints, keys: Keys) -> Keys:
    """One integer for each (document, key), which sorts by document."""
    return documents.astype(np.uint64) << np.uint64(64 - _DOCUMENT_BITS) | (
        keys >> np.uint64(_DOCUMENT_BITS)
    )
