"""In an abstract any good phrase may be a keyphrase; a long text must also dwell on it.

The constants were chosen on the even lines of DUC-2001.
"""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features


class Salience(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "salience": wording.FREQUENCY,
    }
    DTYPE = np.float64

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        early = candidates.stem_total(1 / (candidates.tokens.position + 50))
        salience = candidates.word_sum(early) * candidates.count**0.75 / candidates.size**0.25
        return {"salience": 1.2 * np.log(4 * salience / candidates.best_in_document(salience))}
