"""The baseline that scores a phrase by its count times its rarity in a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

from keyspan.corpus.counts import CorpusCounts, count_corpus
from keyspan.corpus.table import short_keys
from keyspan.document import Document, Keyphrase
from keyspan.methods.base import Limits, Method, Report, Training
from keyspan.methods.selection import select_by_rank
from keyspan.modelstore import Attached
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Array


@dataclass(frozen=True)
class TfIdf(Method):
    corpus: CorpusCounts

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        documents = chain(training.labelled, training.unlabelled)
        counts = count_corpus(documents, training.language, training.workers)
        return cls(CorpusCounts.merge([base.corpus, counts]) if base else counts), {}

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        candidates = Candidates(documents, language)
        frequency = self.corpus.phrases[short_keys(candidates.key)][0]
        return select_by_rank(candidates, candidates.count * self.corpus.idf(frequency), limits)

    def to_arrays(self) -> dict[str, Array]:
        return self.corpus.to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        return cls(CorpusCounts.from_arrays(arrays))
