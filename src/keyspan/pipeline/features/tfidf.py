"""The two factors of TF-IDF."""

from collections.abc import Mapping
from typing import ClassVar

from keyspan.corpus.table import short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features


class TfIdfFactors(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "count": wording.FREQUENCY,
        "idf": wording.RARITY,
    }
    READS_COUNTS: ClassVar[bool] = True

    def describe(self, batch: Batch) -> Features:
        candidates, corpus = batch.candidates, batch.corpus
        frequency = corpus.phrases[short_keys(candidates.key)][0]
        return {"count": candidates.count, "idf": corpus.idf(frequency)}
