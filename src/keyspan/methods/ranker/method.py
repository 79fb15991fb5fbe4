"""The ranker as a method: its parts, and how they score a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from keyspan import modelstore
from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document, Keyphrase
from keyspan.errors import warn
from keyspan.methods.base import SEED, Limits, Method, Option, Report, Training
from keyspan.methods.ranker import features
from keyspan.methods.ranker.adviser import Adviser
from keyspan.methods.ranker.rivals import probability
from keyspan.methods.ranker.stage import Stage
from keyspan.methods.selection import select
from keyspan.modelstore import Attached
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Array

if TYPE_CHECKING:
    from keyspan.methods.ranker.absent import AbsentRanker


@dataclass(frozen=True)
class Ranker(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "trees": Option(400, 1, 5000),
        "learning_rate": Option("auto", 0.001, 1.0, words=("auto",)),
        "min_count": Option(2, 1, 1000),
        "absent": Option(1, 0, 1),
        "seed": SEED,
    }
    FEATURES_VERSION: ClassVar[int] = features.FEATURES_VERSION

    corpus: CorpusCounts
    stages: tuple[Stage, ...]
    threshold: float = 0.25
    nested: bool = False  # whether a part of a keyphrase is often a keyphrase too
    absent: tuple["AbsentRanker", ...] = ()
    adviser: Adviser | None = None

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        from keyspan.methods.ranker.adviser_training import fit_adviser
        from keyspan.methods.ranker.training import fit_ranker

        if base and base.adviser:  # its weights suit the old scores only
            base = replace(base, adviser=None)
            if not training.generator:
                warn(
                    "The new model leaves out the generator of the one that it starts from. "
                    "To keep using it, give --generator and --valid again."
                )
        ranker, report = fit_ranker(cls, training, base)
        if not training.generator:
            return ranker, report
        adviser, report["with_generator"] = fit_adviser(ranker, training.generator, training)
        return replace(ranker, adviser=adviser), report

    def configured(self, options: Mapping[str, object]) -> Self:
        if not self.adviser:
            return super().configured(options)
        generator = self.adviser.generator.configured(options)
        return replace(self, adviser=replace(self.adviser, generator=generator))

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        if not self.adviser:
            return self._own(documents, language, limits)
        ranked = self._own(documents, language, self.adviser.asked(limits))
        return self.adviser.revise(documents, ranked, language, limits)

    def _own(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        candidates = Candidates(documents, language)
        chance = self.chances(candidates)
        found = self.present(candidates, chance, limits)
        if self.absent and limits.absent != 0:
            from keyspan.methods.ranker.absent import suggest

            suggested = suggest(self.absent, candidates, chance, self.corpus, limits.absent)
            found = [present + absent for present, absent in zip(found, suggested, strict=True)]
        return found

    def chances(self, candidates: Candidates) -> Array:
        return probability(self.score(candidates, features.describe(candidates, self.corpus)))

    def score(self, candidates: Candidates, shared: Array) -> Array:
        log_odds = np.zeros(len(candidates))
        for stage in self.stages:
            log_odds = stage.score(candidates, shared, log_odds)
        return log_odds

    def present(
        self, candidates: Candidates, chance: Array, limits: Limits
    ) -> list[list[Keyphrase]]:
        """A document's best phrase is selected even if it is below the threshold."""
        least = np.minimum(self.threshold, candidates.best_in_document(chance))
        return select(candidates, chance, chance >= least, limits, self.nested)

    def to_arrays(self) -> dict[str, Array]:
        arrays = self.corpus.to_arrays()
        arrays |= {"threshold": np.array(self.threshold), "nested": np.array(self.nested)}
        arrays |= {"stage.count": np.array(len(self.stages))}
        arrays |= {"absent.count": np.array(len(self.absent))}
        for index, stage in enumerate(self.stages):
            arrays |= stage.to_arrays(f"stage{index}")
        for index, absent in enumerate(self.absent):
            arrays |= absent.to_arrays(f"absent{index}")
        return arrays | (self.adviser.to_arrays() if self.adviser else {})

    def files(self) -> Attached:
        return self.adviser.generator.files() if self.adviser else Attached()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        def names(kind: str) -> list[str]:
            return [f"{kind}{index}" for index in range(int(arrays[f"{kind}.count"]))]

        return cls(
            CorpusCounts.from_arrays(arrays),
            tuple(Stage.from_arrays(arrays, name) for name in names("stage")),
            float(arrays["threshold"]),
            bool(arrays["nested"]),
            tuple(_absent_from_arrays(arrays, name) for name in names("absent")),
            Adviser.from_arrays(arrays, attached) if "adviser.weights" in arrays else None,
        )


@cache
def bundled_ranker() -> Ranker:
    """The `author` model, for the methods that build on it."""
    _, arrays, attached = modelstore.load(modelstore.bundled("author"))
    return Ranker.from_arrays(arrays, attached)


def _absent_from_arrays(arrays: Mapping[str, Array], name: str) -> "AbsentRanker":
    from keyspan.methods.ranker.absent import AbsentRanker  # the bundled models need no SciPy

    return AbsentRanker.from_arrays(arrays, name)
