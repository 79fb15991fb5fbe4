"""The kinds of part, and what every part declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, Ints
from keyspan.document import Document
from keyspan.options import Option
from keyspan.phrase_columns import Found
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.pool import Offer

Features = Mapping[str, Array]  # each of the shape (candidates,)


class Part:
    """Its options go into the manifest, and are attributes of the same names."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {}
    # The columns that it gives, each with the plain words that explain it. A column that only
    # passes on a score has none, as the features behind that score explain it.
    COLUMNS: ClassVar[Mapping[str, str]] = {}
    READS_COUNTS: ClassVar[bool] = False

    def apply(self, batch: Batch) -> Batch:
        return batch

    def reads(self) -> Collection[str]:
        """The columns that earlier parts must give."""
        return ()

    def limits_needed(self, limits: Limits) -> Limits:
        """How many phrases the pass before must select, for this one to give `limits`."""
        return limits

    def configured(self, options: Mapping[str, object]) -> Self | None:
        """With other values for options that need no new training; None if it has no such."""
        return None

    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.OPTIONS}

    def to_arrays(self) -> dict[str, Array]:
        return {}

    def files(self) -> Attached:
        """What is saved beside the arrays."""
        return Attached()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        """Undo `options`, `to_arrays` and `files`."""
        return cls(**options)


class Source(Part, ABC):
    @abstractmethod
    def offer(self, batch: Batch) -> Offer: ...

    def apply(self, batch: Batch) -> Batch:
        return batch.with_offer(self.offer(batch))


class FeatureGroup(Part, ABC):
    DTYPE: ClassVar[type[np.floating[Any]]] = np.float32  # as trees compare them

    @abstractmethod
    def describe(self, batch: Batch) -> Features:
        """Its COLUMNS. Those that it gives for the present rows only are NaN for the others."""

    def apply(self, batch: Batch) -> Batch:
        described = cache(partial(self._columns, batch))
        return batch.with_columns({name: partial(_item, described, name) for name in self.COLUMNS})

    def _columns(self, batch: Batch) -> dict[str, Floats]:
        # A listed phrase may lack content words, and so have no mean over them.
        with np.errstate(divide="ignore", invalid="ignore"):
            features = self.describe(batch)
        return {
            name: batch.pool.padded(np.asarray(features[name], self.DTYPE)) for name in self.COLUMNS
        }


class Scorer(Part, ABC):
    COLUMNS: ClassVar[Mapping[str, str]] = {SCORE: ""}

    @abstractmethod
    def reads(self) -> Collection[str]: ...

    @abstractmethod
    def score(self, batch: Batch) -> Floats:
        """Of the shape (rows,). A model that learned from labels gives log odds."""

    def apply(self, batch: Batch) -> Batch:
        return batch.with_values({SCORE: self.score(batch)})


class Selector(Part, ABC):
    """It ends a pass."""

    def reads(self) -> Collection[str]:
        return (SCORE,)

    @abstractmethod
    def select(self, batch: Batch) -> Found:
        """Best first, present phrases before absent ones."""


class WholeMethod(Selector, ABC):
    """A paper's method that is no chain of parts, and so makes a pass by itself."""

    def reads(self) -> Collection[str]:
        return ()

    def candidate_counts(self, documents: Sequence[Document]) -> Ints | None:
        """As `Pipeline.candidate_counts`, if its candidates are no n-grams."""
        return None


def _item(described: Callable[[], Mapping[str, Floats]], name: str) -> Floats:
    return described()[name]
