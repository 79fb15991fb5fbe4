"""What kind of language a document is in, and how far the model's counts know its words."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.corpus.table import short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang import get_language


class LanguageFit(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("known_words", "romance", "segmented", "capital_nouns"), ""),
        **dict.fromkeys(("doubtful_words", "verb_words", "modifier_words"), wording.PART_OF_SPEECH),
        "first_word_letters": wording.LENGTH,
    }
    READS_COUNTS: ClassVar[bool] = True

    def describe(self, batch: Batch) -> Features:
        tokens, candidates = batch.tokens, batch.candidates
        content, language = tokens.kind == Kind.WORD, get_language(tokens.language)
        is_known = batch.corpus.phrases[short_keys(tokens.key)][0] > 0
        share = tokens.per_document(is_known & content) / tokens.per_document(content)
        return {
            "known_words": share[candidates.document],
            "romance": np.full(len(candidates), language.CHAINS_LINKS),
            "segmented": np.full(len(candidates), bool(language.SEGMENTER_MODULES)),
            "capital_nouns": np.full(len(candidates), language.CAPITALISES_NOUNS),
            "doubtful_words": candidates.word_sum(tokens.role == Role.MAY_BE_CONTENT),
            "verb_words": candidates.word_sum(tokens.role == Role.VERB),
            "modifier_words": candidates.word_sum(tokens.role == Role.MODIFIER),
            "first_word_letters": tokens.length[candidates.head],
        }
