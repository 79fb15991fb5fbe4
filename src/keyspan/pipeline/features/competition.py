"""What the first stage's scores of a document's other candidates say about each one."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from keyspan.arrays import Floats, probability, sums
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates

_OVERLAPS = "how the phrases that overlap it score"
_SHARED_WORDS = "how other phrases with its words score"


class Competition(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "first_stage_score": "",
        "first_stage_rank": "",
        "against_best": "",
        "document_total": "",
        "share_of_document": "",
        "against_shorter": _OVERLAPS,
        "against_longer_left": _OVERLAPS,
        "against_longer_right": _OVERLAPS,
        "overlapping": _OVERLAPS,
        "against_overlapping": _OVERLAPS,
        "first_word_elsewhere": _SHARED_WORDS,
        "last_word_elsewhere": _SHARED_WORDS,
        "words_share_of_document": _SHARED_WORDS,
        "covering_before": _OVERLAPS,
        "covering_after": _OVERLAPS,
    }

    def reads(self) -> Collection[str]:
        return (SCORE,)

    def describe(self, batch: Batch) -> Features:
        candidates, log_odds = batch.candidates, batch.present_score
        own = probability(log_odds)
        start, stop = candidates.start, candidates.stop
        head, size = candidates.head, candidates.size
        tokens, longest = candidates.tokens, candidates.longest
        padded, weights = np.append(own, 0), own[candidates.owner]
        shorter = np.maximum(*(padded[rows] for rows in candidates.shorter))
        left, right = (padded[rows] for rows in candidates.longer)
        starting = sums((stop - start - 1) * len(tokens) + start, weights, longest * len(tokens))
        starting = starting.reshape(longest, -1)
        covering, reaching = np.zeros((2, len(tokens)))
        for shift in reversed(range(min(longest, len(tokens)))):
            reaching += starting[shift]
            covering[shift:] += reaching[: len(tokens) - shift]
        overlapping = candidates.mean(np.maximum(covering[start], covering[stop - 1])) - own
        in_document = np.bincount(candidates.document, own)[candidates.document]
        of_word = word_probabilities(candidates, own)
        return {
            "first_stage_score": log_odds,
            "first_stage_rank": candidates.ranks(log_odds),
            "against_best": own / candidates.best_in_document(own),
            "document_total": in_document,
            "share_of_document": own / in_document,
            "against_shorter": shorter / own,
            "against_longer_left": candidates.most(left) / own,
            "against_longer_right": candidates.most(right) / own,
            "overlapping": overlapping,
            "against_overlapping": overlapping / own,
            "first_word_elsewhere": of_word[head] - own,
            "last_word_elsewhere": of_word[candidates.tail] - own,
            "words_share_of_document": candidates.word_sum(of_word) / size / in_document,
            "covering_before": candidates.mean(covering[start - 1]),
            "covering_after": candidates.mean(covering[stop]),
        }


def word_probabilities(candidates: Candidates, probabilities: Floats) -> Floats:
    """Shape (tokens,): the summed probabilities of the candidates that hold each one's stem."""
    group = candidates.stem_group
    return sums(*candidates.by_word(group, probabilities), len(group))[group]
