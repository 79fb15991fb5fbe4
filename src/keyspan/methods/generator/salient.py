"""A document's salient spans: by TF-IDF as in the paper, or from the bundled ranker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Self

import numpy as np

from keyspan.corpus.table import Table, short_keys
from keyspan.corpus.tally import add_up
from keyspan.document import Document, Keyphrase
from keyspan.methods.base import Limits
from keyspan.methods.ranker.method import bundled_ranker
from keyspan.methods.selection import spelled
from keyspan.parallel import ALONE, Workers
from keyspan.text.candidates import LONGEST, Candidates
from keyspan.text.language import Kind
from keyspan.text.matching import spans_of
from keyspan.text.tokens import Array, Tokens

Finder = Callable[[Sequence[Document]], list[list[Keyphrase]]]

_MOST_WORDS = 3


@dataclass(frozen=True)
class TfIdfSpans:
    documents: int
    frequencies: Table
    language: str
    count: int

    @classmethod
    def over(
        cls, corpus: Iterable[Document], language: str, count: int = 30, workers: Workers = ALONE
    ) -> Self:
        sizes = []
        frequencies = partial(_frequencies, language=language)

        def tables() -> Iterator[Table]:
            for batch, table in workers.map_batches(frequencies, corpus):
                sizes.append(len(batch))
                yield table

        total = add_up(tables(), frequencies([]))
        return cls(sum(sizes), total, language, count)

    def __call__(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        candidates = Candidates(documents, self.language, _allowed)
        frequency = self.frequencies[short_keys(candidates.key)][0]
        scores = candidates.count * np.log2((self.documents + 1) / (frequency + 1))
        order = np.lexsort((candidates.head, -candidates.size, -scores, candidates.document))
        lists = []
        for index, document in enumerate(documents):
            ranked = order[candidates.bounds[index] : candidates.bounds[index + 1]]
            best = islice(_outermost(candidates, ranked.tolist()), self.count)
            lists.append(
                [spelled(document, spans_of(candidates, one), scores[one], True) for one in best]
            )
        return lists


def ranker_spans(language: str, count: int = 10) -> Finder:
    return lambda documents: bundled_ranker().predict(documents, language, Limits(count, 0))


def _frequencies(documents: Sequence[Document], language: str) -> Table:
    keys = short_keys(Candidates(documents, language, _allowed).key)
    return Table.count(keys, [np.ones(len(keys))])


def _allowed(tokens: Tokens) -> Array:
    usable = (tokens.kind <= Kind.NUMBER) & (tokens.end - tokens.start > 1)
    shifted = [np.roll(usable, -n) & (n < _MOST_WORDS) for n in range(LONGEST)]
    return np.logical_and.accumulate(shifted)


def _outermost(candidates: Candidates, ranked: list[int]) -> Iterator[int]:
    """The candidates that are not inside one of a higher rank."""
    inside: set[int] = set()
    for candidate in ranked:
        if candidate not in inside:
            head, size = candidates.head[candidate], candidates.size[candidate]
            for shorter in range(1, size):
                inside.update(candidates.grid[shorter, head : head + size - shorter + 1].tolist())
            yield candidate
