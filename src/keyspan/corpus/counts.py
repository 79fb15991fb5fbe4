"""What unlabelled text tells about phrases and words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, prefixed, under
from keyspan.corpus.table import Table, short_keys
from keyspan.corpus.tally import add_up
from keyspan.document import Document
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.ngrams import ngram_candidates
from keyspan.text.tokens import after, before


@dataclass(frozen=True)
class CorpusCounts:
    """Counts of phrases and of the company that words keep.

    `phrases` counts the documents in which a phrase occurs, stands whole, is repeated, and is in
    the title or first sentence. `contexts` counts, for spellings and suffixes, what stands before
    and after them, which tells nouns from verbs and adjectives without a tagger.
    """

    documents: int
    phrases: Table
    contexts: Table

    @classmethod
    def of(cls, candidates: Candidates) -> Self:
        tokens = candidates.tokens
        phrases = Table.count(
            short_keys(candidates.key),
            [
                np.ones(len(candidates)),
                candidates.total(candidates.whole) > 0,
                candidates.count > 1,
                tokens.sentence[candidates.head] == 0,
            ],
        )
        content = tokens.kind == Kind.WORD
        left, right = before(tokens.kind)[content], after(tokens.kind)[content]
        columns = [
            np.ones(len(left)),
            left == Kind.DETERMINER,
            (left == Kind.BEFORE_VERB) | (left == Kind.AUXILIARY),
            left == Kind.WORD,
            right == Kind.DETERMINER,
            right == Kind.WORD,
            right >= Kind.COMMA,
        ]
        keys = np.concatenate([tokens.form[content], tokens.suffix[content]])
        contexts = Table.count(keys, [np.tile(column, 2) for column in columns])
        return cls(len(tokens.documents), phrases, contexts)

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        return cls(
            sum(part.documents for part in parts),
            Table.merge([part.phrases for part in parts]),
            Table.merge([part.contexts for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.phrases)

    def without(self, part: Self) -> Self:
        return type(self)(
            self.documents - part.documents,
            self.phrases.without(part.phrases),
            self.contexts.without(part.contexts),
        )

    def pruned(self, least: int) -> Self:
        return type(self)(self.documents, self.phrases.pruned(least), self.contexts.pruned(least))

    def idf(self, document_frequency: Floats) -> Floats:
        return np.log2((self.documents + 2) / (document_frequency + 1))

    def to_arrays(self) -> dict[str, Array]:
        return {
            "documents": np.array(self.documents),
            **prefixed("phrases", self.phrases.to_arrays()),
            **prefixed("contexts", self.contexts.to_arrays()),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            int(arrays["documents"]),
            Table.from_arrays(under("phrases", arrays)),
            Table.from_arrays(under("contexts", arrays)),
        )


def count_corpus(
    documents: Iterable[Document], analyser: Analyser, workers: Workers
) -> CorpusCounts:
    count = partial(_count_batch, analyser=analyser)
    return add_up(workers.results(count, documents), count([]))


def _count_batch(documents: Sequence[Document], analyser: Analyser) -> CorpusCounts:
    return CorpusCounts.of(ngram_candidates(analyser.tokens(documents)))
