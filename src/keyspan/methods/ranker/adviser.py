"""A generator as the ranker's adviser: its phrases are further candidates, and a feature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.methods import find_method
from keyspan.methods.base import Limits, Method
from keyspan.methods.ranker.rivals import probability
from keyspan.modelstore import Attached
from keyspan.text.tokens import Array
from keyspan.text.words import normal_form

DEPTH = 30  # of the ranker's phrases of each kind, and of the generator's
_LEAST_CHANCE = 0.005  # also the ranker's chance for a phrase that it does not list
_PREFIX = "generator."

Found = Sequence[Sequence[Keyphrase]]


class Pool(NamedTuple):
    """One document's phrases from both methods, each with a row of evidence."""

    phrases: list[Keyphrase]
    evidence: Array

    @classmethod
    def of(cls, ranked: Sequence[Keyphrase], written: Sequence[Keyphrase], language: str) -> Self:
        """What the ranker lists past DEPTH only fills up, so that `k` changes no score."""
        listed, theirs, deeper = (
            _by_form(one, language)
            for one in (Limits(DEPTH, DEPTH).applied(ranked), written, ranked)
        )
        phrases, rows = [], []
        for form in listed | theirs | deeper:
            own, other = listed.get(form), theirs.get(form)
            chance = min(max(own.score if own else 0, _LEAST_CHANCE), 1 - _LEAST_CHANCE)
            advice = [1, other.score, own is None] if other else [0, 0, 0]
            phrases.append(own or other or deeper[form])
            rows.append([np.log(chance / (1 - chance)), *advice, 1])
        return cls(phrases, np.reshape(rows, (-1, 5)))

    @property
    def kind(self) -> Array:
        """0 for a present phrase, 1 for an absent one."""
        return np.array([not one.present for one in self.phrases], int)

    def chances(self, weights: Array) -> Array:
        return probability((self.evidence * weights[self.kind]).sum(axis=1))


@dataclass(frozen=True)
class Adviser:
    generator: Method
    weights: Array  # of the evidence: a row for present phrases, and one for absent ones
    thresholds: Array  # likewise

    @staticmethod
    def asked(limits: Limits) -> Limits:
        """How many of the ranker's own phrases `revise` needs."""
        counts = (limits.present, limits.absent)
        return Limits(*(DEPTH if most == "auto" else max(DEPTH, most) for most in counts))

    def revise(
        self, documents: Sequence[Document], ranked: Found, language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        written = self.generator.predict(documents, language, Limits(DEPTH, DEPTH))
        return [
            limits.applied(self.reranked(Pool.of(own, other, language)))
            for own, other in zip(ranked, written, strict=True)
        ]

    def reranked(self, pool: Pool) -> list[Keyphrase]:
        """As with the ranker alone, the best present phrase is always selected."""
        chances, kind = pool.chances(self.weights), pool.kind
        selected = chances >= self.thresholds[kind]
        order = np.lexsort((-chances, kind))
        selected[order[:1]] |= kind[order[:1]] == 0
        return [
            replace(pool.phrases[at], score=round(chances.item(at), 4), selected=selected.item(at))
            for at in order
        ]

    def to_arrays(self) -> dict[str, Array]:
        arrays = {_PREFIX + name: array for name, array in self.generator.to_arrays().items()}
        return arrays | {"adviser.weights": self.weights, "adviser.thresholds": self.thresholds}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        own = {one.removeprefix(_PREFIX): arrays[one] for one in arrays if one.startswith(_PREFIX)}
        generator = find_method("generator").from_arrays(own, attached)
        return cls(generator, arrays["adviser.weights"], arrays["adviser.thresholds"])


def _by_form(keyphrases: Sequence[Keyphrase], language: str) -> dict[str, Keyphrase]:
    found: dict[str, Keyphrase] = {}
    for one in keyphrases:
        found.setdefault(normal_form(one.phrase, language), one)
    return found
