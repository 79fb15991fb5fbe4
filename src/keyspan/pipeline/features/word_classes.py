"""The company that words keep in a corpus, which tells nouns from verbs without a tagger."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Kind

_CONTEXTS = ("determined", "verbal", "modified", "takes_object", "modifies", "ends_clause")
_PLACES = {
    "first": wording.PART_OF_SPEECH,
    "last": wording.PART_OF_SPEECH,
    "before": wording.NEIGHBOURS,
    "after": wording.NEIGHBOURS,
}


class WordClasses(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        **{
            f"{place}_word_{context}": words
            for place, words in _PLACES.items()
            for context in _CONTEXTS
        },
        "most_verbal_word": wording.PART_OF_SPEECH,
    }
    READS_COUNTS: ClassVar[bool] = True

    def describe(self, batch: Batch) -> Features:
        candidates, corpus = batch.candidates, batch.corpus
        tokens = candidates.tokens
        by_suffix, by_form = corpus.contexts[tokens.suffix], corpus.contexts[tokens.form]
        guess = (by_suffix[1:] + 0.2) / (by_suffix[0] + 1)
        shares = np.where(
            tokens.kind == Kind.WORD, (by_form[1:] + 3 * guess) / (by_form[0] + 3), -1
        )
        places = {
            "first": candidates.head,
            "last": candidates.tail,
            "before": candidates.head - 1,
            "after": candidates.tail + 1,
        }
        features = {
            f"{place}_word_{context}": share[token]
            for place, token in places.items()
            for context, share in zip(_CONTEXTS, shares, strict=True)
        }
        verbal = shares[_CONTEXTS.index("verbal")] + shares[_CONTEXTS.index("takes_object")]
        return features | {"most_verbal_word": candidates.word_most(verbal)}
