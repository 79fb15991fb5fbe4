"""The features of Maui without a vocabulary (Medelyan 2009)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, prefixed, under
from keyspan.corpus.table import Table, short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates


@dataclass(frozen=True)
class MauiFeatures(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "tf_idf": "its frequency times its rarity",
        "tf": wording.FREQUENCY,
        "idf": wording.RARITY,
        "first_share": wording.POSITION,
        "last_share": wording.SPREAD,
        "spread": wording.SPREAD,
        "size": wording.LENGTH,
        "keyphraseness": wording.LABELLED,
    }

    documents: int
    counts: Table  # documents that hold each phrase, and that have it as a keyphrase

    def describe(self, batch: Batch) -> Features:
        counts = self.counts[short_keys(batch.candidates.key)]
        return maui_features(batch.candidates, counts, self.documents)

    def to_arrays(self) -> dict[str, Array]:
        return {"documents": np.array(self.documents)} | prefixed("counts", self.counts.to_arrays())

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(int(arrays["documents"]), Table.from_arrays(under("counts", arrays)))


def maui_features(candidates: Candidates, counts: Floats, documents: int) -> Features:
    """`counts` has the shape (2, candidates)."""
    length = candidates.tokens.lengths[candidates.document]
    place = candidates.tokens.position[candidates.start]
    first, last = place[candidates.first] / length, candidates.most(place) / length
    tf, idf = candidates.count / length, np.log2((documents + 1) / (counts[0] + 1))
    columns = [tf * idf, tf, idf, first, last, last - first, candidates.size, counts[1]]
    return dict(zip(MauiFeatures.COLUMNS, columns, strict=True))
