"""A batch of documents on its way through a pipeline."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from keyspan.arrays import Bools, Floats, Ints
from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document, Keyphrase, Reason
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.pool import Offer, Pool
from keyspan.pipeline.reasons import Effects, strongest
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Tokens

SCORE = "score"  # the column that each scorer writes anew

Column = Callable[[], Floats]  # of the shape (rows,), computed when a scorer first reads it


@dataclass(frozen=True)
class Batch:
    """Each part gives a changed copy, so a column is computed from the batch as its part met it."""

    pool: Pool
    limits: Limits = field(default_factory=Limits)
    counts: CorpusCounts | None = None
    columns: Mapping[str, Column] = field(default_factory=dict)
    effects: Effects | None = None  # None unless phrases are to be explained
    first_pass: "Batch | None" = None  # as its selector met it
    selected: Sequence[Sequence[Keyphrase]] = ()  # by the pass before this one
    types: Callable[[], Sequence[str]] | None = None  # of the candidates, if the model gives any
    meanings: Callable[[], Floats] | None = None  # an encoder's vector for each document

    @property
    def tokens(self) -> Tokens:
        return self.pool.tokens

    @property
    def documents(self) -> Sequence[Document]:
        return self.pool.tokens.documents

    @property
    def candidates(self) -> Candidates:
        """The rows that stand in the text, which come first."""
        return self.pool.present

    @property
    def corpus(self) -> CorpusCounts:
        assert self.counts is not None, "a pipeline declares its counts before their readers"
        return self.counts

    @property
    def score(self) -> Floats:
        return self[SCORE]

    @property
    def present_score(self) -> Floats:
        """Of the shape (candidates,)."""
        return self.score[: len(self.candidates)]

    @property
    def has_annotations(self) -> bool:
        return self.effects is not None or self.pool.has_names or self.types is not None

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name]() if name in self.columns else self.pool.offered(name)

    def with_offer(self, offer: Offer) -> Self:
        return replace(self, pool=Pool(self.tokens, (*self.pool.offers, offer)))

    def with_columns(self, columns: Mapping[str, Column]) -> Self:
        return replace(self, columns={**self.columns, **columns})

    def with_values(self, values: Mapping[str, Floats]) -> Self:
        return self.with_columns({name: column.view for name, column in values.items()})

    def matrix(self, names: Sequence[str], rows: Ints | Bools | slice = slice(None)) -> Floats:
        """Shape (rows, names), as the libraries that learn take it."""
        return np.array([self[name][rows] for name in names], np.float32).T

    def annotated(self, keyphrase: Keyphrase, row: int) -> Keyphrase:
        """With what its source says of the row, and with the reasons for its score."""
        why: tuple[Reason, ...] = ()
        if self.types and row < len(self.candidates):
            keyphrase = replace(keyphrase, type=self.types()[row])
        if self.pool.has_names and (named := self.pool.named(row)):
            said = {name: getattr(named, name) for name in ("label", "type", "negated", "uri")}
            keyphrase, why = replace(keyphrase, **said), named.why
        if self.effects is None:
            return keyphrase
        return replace(keyphrase, why=strongest(self.effects, row, why))
