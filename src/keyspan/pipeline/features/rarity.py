"""How rare a candidate and its words are in a corpus, and how documents there use them."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.corpus.table import short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features

_RARE_WORDS = "how rare its words are in other documents"
_FIXED = "how much it is a fixed phrase in other documents"
_TOPICAL = "how much other documents dwell on it and its words"


class Rarity(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "idf": wording.RARITY,
        "tfidf": wording.FREQUENCY,
        "word_tfidf": wording.WORD_FREQUENCY,
        "word_idf_mean": _RARE_WORDS,
        "word_idf_most": _RARE_WORDS,
        "word_idf_first": _RARE_WORDS,
        "word_idf_last": _RARE_WORDS,
        "lift": _FIXED,
        "corpus_share_of_start": _FIXED,
        "corpus_share_of_end": _FIXED,
        "corpus_longer": _FIXED,
        "corpus_whole": _FIXED,
        "corpus_repeated": _TOPICAL,
        "corpus_leading": _TOPICAL,
        "word_leading_mean": _TOPICAL,
        "word_repeated_mean": _TOPICAL,
        "word_repeated_first": _TOPICAL,
        "word_repeated_last": _TOPICAL,
    }
    READS_COUNTS: ClassVar[bool] = True

    def describe(self, batch: Batch) -> Features:
        candidates, corpus = batch.candidates, batch.corpus
        word_count = candidates.word_count
        content = word_count > 0
        seen, whole, repeated, leading = corpus.phrases[short_keys(candidates.key)]
        example, number = candidates.tokens.types
        word_keys = short_keys(candidates.tokens.key[example])
        word_seen, _, word_repeated, word_leading = corpus.phrases[word_keys]
        idf, word_idf = corpus.idf(seen), corpus.idf(word_seen)[number] * content
        content_words = candidates.word_sum(content)
        tfidf = candidates.count * idf
        weight = candidates.word_sum(word_count * word_idf) / content_words
        topical = ((word_leading + 0.3) / (word_seen + 2))[number] * content
        bursty = ((word_repeated + 0.5) / (word_seen + 2))[number] * content
        summed_idf = candidates.word_sum(word_idf)
        head, padded = candidates.head, np.append(seen, -1)
        longer = (padded[rows] for rows in candidates.longer)
        return {
            "idf": idf,
            "tfidf": tfidf / candidates.best_in_document(tfidf),
            "word_tfidf": weight / candidates.best_in_document(weight),
            "word_idf_mean": summed_idf / content_words,
            "word_idf_most": candidates.word_most(word_idf),
            "word_idf_first": word_idf[head],
            "word_idf_last": word_idf[candidates.tail],
            "lift": summed_idf - idf,
            "corpus_share_of_start": (seen + 0.1) / (padded[candidates.shorter[0]] + 2),
            "corpus_share_of_end": (seen + 0.1) / (padded[candidates.shorter[1]] + 2),
            "corpus_longer": (candidates.mean(np.maximum(*longer)) + 1) / (seen + 2),
            "corpus_whole": (whole + 0.3) / (seen + 1),
            "corpus_repeated": (repeated + 0.2) / (seen + 2),
            "corpus_leading": (leading + 0.3) / (seen + 2),
            "word_leading_mean": candidates.word_sum(topical) / content_words,
            "word_repeated_mean": candidates.word_sum(bursty) / content_words,
            "word_repeated_first": bursty[head],
            "word_repeated_last": bursty[candidates.tail],
        }
