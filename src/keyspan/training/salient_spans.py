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
from keyspan.phrase_columns import Found
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.selectors.present import spelled
from keyspan.pipeline.storage import default_pipeline
from keyspan.runtime.workers import ALONE, Workers
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.ngrams import LONGEST, ngram_candidates

Finder = Callable[[Sequence[Document]], Found]


@dataclass(frozen=True)
class TfIdfSpans:
    documents: int
    frequencies: Table
    analyser: Analyser
    count: int

    @classmethod
    def over(
        cls,
        corpus: Iterable[Document],
        analyser: Analyser,
        count: int = 30,
        workers: Workers = ALONE,
    ) -> Self:
        sizes = []
        frequencies = partial(_frequencies, analyser=analyser)

        def tables() -> Iterator[Table]:
            for batch, table in workers.map_batches(frequencies, corpus):
                sizes.append(len(batch))
                yield table

        total = add_up(tables(), frequencies([]))
        return cls(sum(sizes), total, analyser, count)

    def __call__(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        candidates = _candidates(documents, self.analyser)
        frequency = self.frequencies[short_keys(candidates.key)][0]
        scores = candidates.count * np.log2((self.documents + 1) / (frequency + 1))
        order = np.lexsort((candidates.head, -candidates.size, -scores, candidates.document))
        lists = []
        for index, document in enumerate(documents):
            ranked = order[candidates.bounds[index] : candidates.bounds[index + 1]]
            best = islice(_outermost(candidates, ranked.tolist()), self.count)
            lists.append(
                [
                    spelled(
                        document, candidates.spans(row), scores[row], True, self.analyser.language
                    )
                    for row in best
                ]
            )
        return lists


def ranker_spans(language: str, count: int = 10) -> Finder:
    return partial(default_pipeline(language).predict, limits=Limits(count, 0))


def _frequencies(documents: Sequence[Document], analyser: Analyser) -> Table:
    keys = short_keys(_candidates(documents, analyser).key)
    return Table.count(keys, [np.ones(len(keys))])


def _candidates(documents: Sequence[Document], analyser: Analyser) -> Candidates:
    """Up to three words, of which the first and the last are no stop words."""
    tokens = analyser.tokens(documents)
    usable = (tokens.kind <= Kind.NUMBER) & (tokens.length > 1)
    inner = usable | (tokens.kind < Kind.DROPPED)  # as the "of" in "quality of service"
    allowed = np.zeros((LONGEST, len(tokens)), bool)
    allowed[0] = usable
    allowed[1] = usable & np.roll(usable, -1)
    allowed[2] = usable & np.roll(inner, -1) & np.roll(usable, -2)
    return ngram_candidates(tokens, allowed)


def _outermost(candidates: Candidates, ranked: list[int]) -> Iterator[int]:
    """The candidates that are not inside one of a higher rank."""
    inside: set[int] = set()
    for candidate in ranked:
        if candidate not in inside:
            head, size = candidates.head[candidate], candidates.size[candidate]
            for shorter in range(1, size):
                inside.update(candidates.grid[shorter, head : head + size - shorter + 1].tolist())
            yield candidate
