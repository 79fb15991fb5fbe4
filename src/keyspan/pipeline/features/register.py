"""Whether a short text reads like a work order or like a title."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.arrays import sums
from keyspan.corpus.table import short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import NOTE_WORDS
from keyspan.text.kinds import Kind


class Register(FeatureGroup):
    """The words of notes are rare outside a first sentence, as a note has no other."""

    COLUMNS: ClassVar[Mapping[str, str]] = {"note_words": "", "prose_words": "", "stop_share": ""}
    READS_COUNTS: ClassVar[bool] = True

    def describe(self, batch: Batch) -> Features:
        tokens, candidates = batch.tokens, batch.candidates
        is_short = tokens.lengths <= NOTE_WORDS
        words = np.flatnonzero((tokens.kind == Kind.WORD) & is_short[tokens.document])
        seen, _, repeated, leading = batch.corpus.phrases[short_keys(tokens.key[words])]
        document, documents = tokens.document[words], len(is_short)
        count = np.bincount(document, minlength=documents)
        features = {
            "note_words": sums(document, (leading + 1) / (seen + 2), documents) / count,
            "prose_words": sums(document, repeated / (seen + 2), documents) / count,
            "stop_share": 1 - count / tokens.lengths,
        }
        return {
            name: np.where(is_short, column, -1)[candidates.document]
            for name, column in features.items()
        }
