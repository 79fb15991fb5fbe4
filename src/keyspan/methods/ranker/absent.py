"""Keyphrases that are not in the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Keyphrase
from keyspan.methods.base import Count
from keyspan.methods.ranker.bank import Bank
from keyspan.methods.ranker.forest import Forest
from keyspan.methods.ranker.rivals import probability
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Array


@dataclass(frozen=True)
class AbsentRanker:
    bank: Bank
    forest: Forest
    threshold: float

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {
            **self.bank.to_arrays(f"{name}.bank"),
            **self.forest.to_arrays(f"{name}.forest"),
            f"{name}.threshold": np.array(self.threshold),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> Self:
        return cls(
            Bank.from_arrays(arrays, f"{name}.bank"),
            Forest.from_arrays(arrays, f"{name}.forest"),
            float(arrays[f"{name}.threshold"]),
        )


def suggest(
    rankers: Sequence[AbsentRanker],
    candidates: Candidates,
    chance: Array,
    corpus: CorpusCounts,
    most: Count,
) -> list[list[Keyphrase]]:
    """Each document's absent phrases, from every round of training that the model has had."""
    found: list[dict[int, Keyphrase]] = [{} for _ in candidates.tokens.documents]
    for ranker in rankers:
        document, phrase, features = ranker.bank.propose(candidates, chance, corpus)
        scores = probability(ranker.forest.score(features))
        order = np.lexsort((-scores, document))
        rank = np.arange(len(order)) - np.searchsorted(document, document)
        for row in order[scores[order] >= ranker.threshold if most == "auto" else rank < most]:
            score, selected = round(float(scores[row]), 4), bool(scores[row] >= ranker.threshold)
            found[document[row]][int(ranker.bank.keys[phrase[row]])] = Keyphrase(
                ranker.bank.spellings[phrase[row]], score, False, selected
            )
    cut = None if most == "auto" else most
    return [sorted(phrases.values(), key=lambda one: -one.score)[:cut] for phrases in found]
