"""One round of training: its label counts, its two forests, and its weight against the last."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from keyspan.methods.ranker.forest import Forest
from keyspan.methods.ranker.labels import LabelCounts
from keyspan.methods.ranker.priors import Experience
from keyspan.methods.ranker.rivals import describe_rivals
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Array

SHORTLIST = 50
_ALL = np.array(True)


@dataclass(frozen=True)
class Forests:
    """A small forest sifts all candidates; a large one judges the best among their rivals."""

    sieve: Forest
    judge: Forest

    def score(self, candidates: Candidates, features: Array, judged: Array = _ALL) -> Array:
        """Candidates that are not to be `judged` keep the sieve's score."""
        scores = self.sieve.score(features)
        if judged.any():
            listed, seen = shortlist(candidates, features, scores, judged)
            scores[listed] = self.judge.score(seen)
        return scores


@dataclass(frozen=True)
class Stage:
    labels: LabelCounts
    forests: Forests
    experience: Experience
    blend: Array  # weights of the earlier stages' score, of this one's, and of a constant

    def score(self, candidates: Candidates, shared: Array, earlier: Array) -> Array:
        """Log odds that each candidate is a keyphrase."""
        features = stage_features(candidates, shared, self.labels, earlier)
        return self.judge(candidates, features, earlier)

    def judge(self, candidates: Candidates, features: Array, earlier: Array) -> Array:
        # On notes, a judge that learned from longer texts is no better than its sieve.
        own = self.forests.score(candidates, features, ~self.experience.strange_notes(candidates))
        return blended(self.blend, earlier, self.experience.correct(candidates, own))

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {
            **self.labels.to_arrays(f"{name}.labels"),
            **self.forests.sieve.to_arrays(f"{name}.sieve"),
            **self.forests.judge.to_arrays(f"{name}.judge"),
            f"{name}.experience": np.array(astuple(self.experience)),
            f"{name}.blend": self.blend,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> Self:
        forests = (Forest.from_arrays(arrays, f"{name}.{part}") for part in ("sieve", "judge"))
        labels = LabelCounts.from_arrays(arrays, f"{name}.labels")
        longest, knows_notes = arrays[f"{name}.experience"].tolist()
        experience = Experience(longest, bool(knows_notes))
        return cls(labels, Forests(*forests), experience, arrays[f"{name}.blend"])


def stage_features(
    candidates: Candidates, shared: Array, labels: LabelCounts, earlier: Array
) -> Array:
    return np.vstack([shared, *labels.features(candidates).values(), earlier], dtype=np.float32)


def shortlist(
    candidates: Candidates, features: Array, scores: Array, among: Array = _ALL
) -> tuple[Array, Array]:
    """The best candidates of each document, and the judge's features for them."""
    ranks = candidates.ranks(scores)
    listed = np.flatnonzero((ranks < SHORTLIST) & among)
    rivals = describe_rivals(candidates, scores, ranks)
    seen = np.empty((len(features) + len(rivals), len(listed)), np.float32)
    for whole, part in zip((features, rivals), np.split(seen, [len(features)]), strict=True):
        whole.take(listed, axis=1, out=part, mode="clip")  # any other mode makes a copy
    return listed, seen


def blended(weights: Array, earlier: Array, own: Array) -> Array:
    return weights[0] * earlier + weights[1] * own + weights[2]
