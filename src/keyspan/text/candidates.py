"""The n-grams of a batch that could be keyphrases, grouped by document and normal form."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from keyspan.document import Document
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, Tokens, after, before, phrase_keys
from keyspan.text.words import Role

LONGEST = 5
NOTE_WORDS = 30  # a document up to this long is a note, such as a work order
_DOCUMENT_BITS = 16


class Candidates:
    """Candidates in order of document, each with its occurrences in order of place.

    `start`, `stop` and `owner` have a row for each occurrence: its tokens are `start:stop`.
    `document`, `key`, `count` and `first` (its first occurrence) have one for each candidate.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        language: str,
        allow: Callable[[Tokens], Array] | None = None,
    ) -> None:
        self.tokens = tokens = Tokens(documents, language)
        allowed, keys = (allow or _allowed)(tokens), ngram_keys(tokens)
        start, extra = np.nonzero(allowed.T)
        key = keys[extra, start]
        identity = pair_with_document(tokens.document[start], key)
        order = np.argsort(identity, kind="stable")
        identity = identity[order]
        is_first = np.ones(len(order), bool)
        is_first[1:] = identity[1:] != identity[:-1]

        self.start: Array = start[order]
        self.stop: Array = self.start + extra[order] + 1
        self.owner: Array = np.cumsum(is_first) - 1
        self.first: Array = np.flatnonzero(is_first)
        self.count: Array = np.diff(self.first, append=len(order))
        self.document: Array = tokens.document[self.start[self.first]]
        self.key: Array = key[order[self.first]]

    def __len__(self) -> int:
        return len(self.first)

    def total(self, values: Array) -> Array:
        """The sum of a value over each candidate's occurrences."""
        return np.bincount(self.owner, values, len(self))

    def mean(self, values: Array) -> Array:
        return self.total(values) / self.count

    def most(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.first)

    def best_in_document(self, values: Array) -> Array:
        """For each candidate, the highest value among its document's candidates."""
        best = np.full(len(self.tokens.documents), -np.inf)
        np.maximum.at(best, self.document, values.astype(float))
        return best[self.document]

    def ranking(self, scores: Array) -> Array:
        """Candidates by document and then best first; of equals, the earlier and longer."""
        return np.lexsort((self.head * LONGEST - self.size, -scores, self.document.astype("u2")))

    def ranks(self, scores: Array) -> Array:
        """Each candidate's place in its document, from 0."""
        ranks = np.empty(len(self), np.int64)
        ranks[self.ranking(scores)] = np.arange(len(self)) - self.bounds[self.document]
        return ranks

    def among(self, documents: Array, keys: Array) -> Array:
        """Whether each candidate is one of the given (document, key) pairs."""
        return is_among(
            pair_with_document(self.document, self.key), pair_with_document(documents, keys)
        )

    @cached_property
    def bounds(self) -> Array:
        """Document `d` has the candidates `bounds[d]:bounds[d + 1]`."""
        return np.searchsorted(self.document, np.arange(len(self.tokens.documents) + 1))

    @cached_property
    def head(self) -> Array:
        """The first token of each candidate's first occurrence."""
        return self.start[self.first]

    @cached_property
    def tail(self) -> Array:
        """The last token of each candidate's first occurrence."""
        return self.stop[self.first] - 1

    @cached_property
    def size(self) -> Array:
        return self.tail - self.head + 1

    @cached_property
    def words(self) -> Array:
        """LONGEST rows of tokens: each candidate's first occurrence, its last token repeated."""
        return np.minimum(self.head + np.arange(LONGEST)[:, None], self.tail)

    def word_sum(self, values: Array) -> Array:
        """The sum of a token value over each candidate's words."""
        return np.append(values, values.dtype.type(0)).take(self._words_or_none).sum(axis=0)

    @cached_property
    def _words_or_none(self) -> Array:
        return np.where(np.arange(LONGEST)[:, None] < self.size, self.words, len(self.tokens))

    @cached_property
    def grid(self) -> Array:
        """`grid[n, token]` is the candidate of `n` tokens that starts there, or -1."""
        grid = np.full((LONGEST + 2, len(self.tokens)), -1, np.int32)
        grid[self.stop - self.start, self.start] = self.owner
        return grid

    @cached_property
    def stem_group(self) -> Array:
        """A number for each token, shared by the tokens of its document that have its stem."""
        pairs = pair_with_document(self.tokens.document, self.tokens.key)
        return np.unique(pairs, return_inverse=True)[1]

    def stem_total(self, values: Array) -> Array:
        """For each content word, the sum of a value over its stem's tokens in the document."""
        content = self.tokens.kind == Kind.WORD
        return np.bincount(self.stem_group, values * content)[self.stem_group] * content

    @cached_property
    def whole(self) -> Array:
        """Whether each occurrence has no content word on either side."""
        content = self.tokens.kind == Kind.WORD
        return ~content[self.start - 1] & ~content[self.stop]


def pair_with_document(documents: Array, keys: Array) -> Array:
    """One integer for each (document, key), which sorts by document."""
    return documents.astype(np.uint64) << np.uint64(64 - _DOCUMENT_BITS) | (
        keys >> np.uint64(_DOCUMENT_BITS)
    )


def is_among(keys: Array, others: Array) -> Array:
    """As `np.isin`, which is ten times slower on hashes."""
    ordered = np.sort(others)
    return np.searchsorted(ordered, keys, "right") > np.searchsorted(ordered, keys)


def phrase_pairs(phrases: Sequence[Sequence[str]], language: str) -> tuple[Array, Array]:
    """The document and the key of every phrase, given a list of phrases for each document."""
    documents = np.repeat(np.arange(len(phrases)), [len(own) for own in phrases])
    return documents, phrase_keys([phrase for own in phrases for phrase in own], language)


def gold_pairs(candidates: Candidates) -> tuple[Array, Array]:
    gold = [document.keyphrases or () for document in candidates.tokens.documents]
    return phrase_pairs(gold, candidates.tokens.language)


def ngram_keys(tokens: Tokens) -> Array:
    """In row `n`, the key of the `n + 1` tokens from each token."""
    keys = np.empty((LONGEST, len(tokens)), np.uint64)
    keys[0] = tokens.key
    for n in range(1, LONGEST):
        keys[n] = keys[n - 1] * np.roll(tokens.scale, -n) + np.roll(tokens.key, -n)
    return keys


def _allowed(tokens: Tokens) -> Array:
    """In row `n`, whether the `n + 1` tokens from each token make a candidate."""
    kind, role, joined = tokens.kind, tokens.role, tokens.joined
    content = kind == Kind.WORD
    of = role == Role.OF
    in_compound = (joined | after(joined)) & (kind < Kind.DROPPED)
    negation = (kind == Kind.NEGATION) & after(content)
    out_of = (role == Role.PARTICLE) & after(of) & np.roll(content, -2)
    particle = (role == Role.PARTICLE) & before(role == Role.PHRASAL_VERB) & ~out_of
    bound = joined | particle | before(negation)  # may not be parted from the token before
    bound |= np.roll(out_of, 2) & ~after(content)

    may_start = (content | negation | out_of | in_compound) & ~bound
    may_end = (content | particle | (kind == Kind.NUMBER) | in_compound) & ~after(bound)
    free = content | particle | in_compound | (kind == Kind.NUMBER)
    link = (of | (role == Role.LINK)) & ~in_compound

    allowed = np.zeros((LONGEST, len(tokens)), bool)
    allowed[0] = may_start & may_end & content & (role != Role.LETTER)
    unbroken, has_content = may_start, content
    links = np.zeros(len(tokens), np.int8)
    loose_link = np.zeros(len(tokens), bool)
    for n in range(1, LONGEST):
        unbroken = unbroken & np.roll(free | link, -n)
        has_content = has_content | np.roll(content, -n)
        links += np.roll(link, -n)
        loose_link |= np.roll(link & ~of, -n)
        # One link at most: "of" in up to four words, any other only between two.
        linked_well = (links == 0) | (links == 1) & (n < 4) & (~loose_link | (n < 3))
        allowed[n] = unbroken & np.roll(may_end, -n) & has_content & linked_well
    return allowed
