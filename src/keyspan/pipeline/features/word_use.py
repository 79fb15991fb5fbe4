"""How a document uses a candidate's words, also outside it."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.tokens import after, before

_EARLY = "how early its words occur"


class WordUse(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "word_count_least": wording.WORD_FREQUENCY,
        "word_count_mean": wording.WORD_FREQUENCY,
        "share_of_first_word": wording.STANDING_ALONE,
        "share_of_last_word": wording.STANDING_ALONE,
        "words_in_lead": _EARLY,
        "early_words": _EARLY,
        "centrality": wording.WORD_FREQUENCY,
    }

    def describe(self, batch: Batch) -> Features:
        candidates, word_count = batch.candidates, batch.candidates.word_count
        tokens, count = candidates.tokens, candidates.count
        content = word_count > 0
        content_words = candidates.word_sum(content)
        commonest = candidates.best_in_document(count)
        early = candidates.stem_total(1 / (tokens.position + 10))
        # One step of a walk over adjacent words: a word is central if frequent words stand by it.
        central = candidates.stem_total(before(word_count) + after(word_count))
        central = candidates.word_sum(central) / content_words
        early = candidates.word_sum(early)
        in_lead = candidates.stem_total(tokens.sentence == 0) > 0
        least = candidates.word_least(np.where(content, word_count, np.inf))
        return {
            "word_count_least": least / commonest,
            "word_count_mean": candidates.word_sum(word_count) / content_words / commonest,
            "share_of_first_word": count / np.maximum(word_count[candidates.head], 1),
            "share_of_last_word": count / np.maximum(word_count[candidates.tail], 1),
            "words_in_lead": candidates.word_sum(in_lead) / content_words,
            "early_words": early / candidates.best_in_document(early),
            "centrality": central / np.maximum(candidates.best_in_document(central), 1),
        }
