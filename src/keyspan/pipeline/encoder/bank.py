"""Common keyphrases with a vector each, offered to the documents whose meaning is near."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import (
    Array,
    Arrays,
    Floats,
    Ints,
    Keys,
    first_places,
    packed_lines,
    probability,
    unpacked_lines,
)
from keyspan.document import Keyphrase
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features.competition import word_probabilities
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.text.candidates import pair_with_document
from keyspan.text.ngrams import is_in_text

SHARPNESS = 20.0  # turns a cosine into log odds
_NEAREST = 100


@dataclass(frozen=True)
class CommonPhrases(Source):
    """Arrays have a row for each phrase."""

    COLUMNS: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(
            ("meaning_share", "meaning_rank", "meaning_cosine"),
            "how near its meaning is to the document's",
        ),
        **dict.fromkeys(
            ("common_chosen", "common_absent"), "how often it was a keyphrase in training"
        ),
        "common_words": "its length",
        **dict.fromkeys(
            ("common_in_text", "common_least", "common_most", "common_first", "common_last"),
            "how much the document uses its words",
        ),
    }

    spellings: list[str]
    keys: Keys
    words: Keys  # its content words, the last one repeated to fill the row
    counts: Ints  # the training documents that had it as a keyphrase, and lacked it in their text
    vectors: Ints  # of one byte each
    bias: Floats

    @cached_property
    def unit_vectors(self) -> Floats:
        vectors = self.vectors.astype(np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def offer(self, batch: Batch) -> Offer:
        document = phrase = np.zeros(0, int)
        features: Floats = np.zeros((len(self.COLUMNS), 0))
        if batch.limits.absent != 0 and batch.first_pass:
            document, phrase, features = self.propose(batch.first_pass)
        nowhere = np.zeros(len(phrase), int)
        return Offer(
            *(document, self.keys[phrase], nowhere, nowhere),
            lambda item: Keyphrase(self.spellings[phrase[item]], 0.0, present=False),
            dict(zip(self.COLUMNS, features, strict=True)),
        )

    def propose(self, scored: Batch) -> tuple[Ints, Ints, Floats]:
        """Pairs of a document and a phrase that it lacks, and features: shape (COLUMNS, pairs)."""
        candidates, tokens, count = scored.candidates, scored.tokens, min(_NEAREST, len(self.keys))
        assert scored.meanings, "an encoder comes before its bank"
        documents = np.flatnonzero(np.diff(candidates.bounds))
        nearest = np.zeros((len(documents), count), int)
        share, cosine = np.zeros((2, len(documents), count), np.float32)
        for row, meaning in enumerate(scored.meanings()[documents]):  # alone, for the same sums
            cosines = self.unit_vectors @ meaning
            log_odds = SHARPNESS * cosines + self.bias
            nearest[row] = best = np.argsort(-log_odds, kind="stable")[:count]
            share[row], cosine[row] = log_odds[best] - np.log(np.exp(log_odds).sum()), cosines[best]
        document, phrase = np.repeat(documents, count), nearest.ravel()
        rows = np.flatnonzero(~is_in_text(tokens, document, self.keys[phrase]))
        document, phrase = document[rows], phrase[rows]

        strength = word_probabilities(candidates, probability(scored.present_score)) + 1e-3
        words = self.words[phrase].T
        place = first_places(
            pair_with_document(document, words).ravel(),
            pair_with_document(tokens.document, tokens.key),
        )
        held = np.append(strength, 0)[place].reshape(words.shape)
        is_new = np.diff(words, axis=0, prepend=np.uint64(0)) != 0
        chosen, absent = self.counts[phrase].T
        features = [
            *(share.ravel()[rows], rows % count, cosine.ravel()[rows]),
            *(chosen, (absent + 0.5) / (chosen + 1), is_new.sum(axis=0)),
            ((held > 0) & is_new).sum(axis=0) / is_new.sum(axis=0),
            *(held.min(axis=0), held.max(axis=0), held[0], held[-1]),
        ]
        return document, phrase, np.array(features, np.float32)

    def to_arrays(self) -> dict[str, Array]:
        spellings = packed_lines(self.spellings)
        return {"spellings": spellings} | {name: getattr(self, name) for name in _ARRAYS}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        spellings = unpacked_lines(arrays["spellings"])
        return cls(spellings, *(arrays[name] for name in _ARRAYS))


_ARRAYS = ("keys", "words", "counts", "vectors", "bias")


def in_bytes(vectors: Floats) -> Ints:
    """Only a vector's direction counts."""
    return np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
