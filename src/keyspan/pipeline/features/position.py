"""Where a candidate stands in its document, and how often."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features

_OPENING_WORDS = 250  # about a title and an abstract


class Position(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "document_length": "",
        "titled": "",
        "count": wording.FREQUENCY,
        "count_share": wording.FREQUENCY,
        "count_against_best": wording.FREQUENCY,
        "opening_count": wording.FREQUENCY,
        "first_position": wording.POSITION,
        "first_share": wording.POSITION,
        "first_in_text": wording.POSITION,
        "last_share": wording.SPREAD,
        "spread": wording.SPREAD,
        "first_sentence": wording.POSITION,
    }

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        tokens, count = candidates.tokens, candidates.count
        length = tokens.lengths[candidates.document]
        position = tokens.position[candidates.start]
        first, last = position[candidates.first], position[candidates.last]
        in_text = np.where(tokens.in_title[candidates.start], -1e9, -position)
        return {
            "document_length": length,
            "titled": (tokens.per_document(tokens.in_title & tokens.is_word) > 0)[
                candidates.document
            ],
            "count": count,
            "count_share": count / length,
            "count_against_best": count / candidates.best_in_document(count),
            "opening_count": candidates.total(position < _OPENING_WORDS),
            "first_position": first,
            "first_share": first / length,
            "first_in_text": -candidates.most(in_text),
            "last_share": last / length,
            "spread": (last - first) / length,
            "first_sentence": tokens.sentence[candidates.head],
        }
