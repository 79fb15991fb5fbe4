"""TextRank (Mihalcea and Tarau 2004), with stop words in place of a part-of-speech filter."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.arrays import Floats
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.tokens import after

_DAMPING = 0.85
_STEPS = 30
_LONGEST = 3


class WordRanks(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "word_rank": "how central its words are among the document's words",
        "phrase_weight": wording.STANDING_ALONE,
    }
    DTYPE = np.float64

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        total = candidates.word_sum(_word_ranks(candidates))
        # Adjacent keywords collapse into a phrase, but with no tagger a long run holds verbs too.
        usable = (candidates.size <= _LONGEST) & (candidates.total(candidates.whole) > 0)
        return {
            "word_rank": total / np.sqrt(candidates.size),
            "phrase_weight": np.where(usable, 1, 0.5),
        }


def _word_ranks(candidates: Candidates) -> Floats:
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
