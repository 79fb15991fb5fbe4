"""TextRank (Mihalcea and Tarau 2004), with stop words in place of a part-of-speech filter."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.methods.base import Limits, Method, Report, Training
from keyspan.methods.selection import select_by_rank
from keyspan.modelstore import Attached
from keyspan.text.candidates import Candidates
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, after

_DAMPING = 0.85
_STEPS = 30
_LONGEST = 3


class TextRank(Method):
    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        return cls(), {}

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        candidates = Candidates(documents, language)
        total = candidates.word_sum(_word_ranks(candidates))
        # Adjacent keywords collapse into a phrase, but with no tagger a long run holds verbs too.
        usable = (candidates.size <= _LONGEST) & (candidates.total(candidates.whole) > 0)
        scores = total / np.sqrt(candidates.size) * np.where(usable, 1, 0.5)
        return select_by_rank(candidates, scores, limits)

    def to_arrays(self) -> dict[str, Array]:
        return {}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        return cls()


def _word_ranks(candidates: Candidates) -> Array:
    """PageRank of each token's stem, in its document's graph of adjacent content words."""
    tokens, node = candidates.tokens, candidates.stem_group
    content = tokens.kind == Kind.WORD
    left = np.flatnonzero(content & after(content))
    source = node[np.concatenate([left, left + 1])]
    target = node[np.concatenate([left + 1, left])]
    degree = np.bincount(source)[source]
    rank = np.ones(len(tokens))
    for _ in range(_STEPS):
        rank = 1 - _DAMPING + _DAMPING * np.bincount(target, rank[source] / degree, len(rank))
    return rank[node] * content
