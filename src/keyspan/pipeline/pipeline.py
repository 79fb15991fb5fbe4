"""Running a chain of parts over a batch of documents."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np

from keyspan.arrays import Ints
from keyspan.document import Document
from keyspan.options import check_options
from keyspan.phrase_columns import Found
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.explanation import effects
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.parts import Part, Selector, Source, WholeMethod
from keyspan.pipeline.pool import Pool
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.labels import gold_pairs, phrase_pairs
from keyspan.text.ngrams import ngram_candidates

AnyPart = TypeVar("AnyPart", bound=Part)


class Pass(NamedTuple):
    """Sources, feature groups and scorers, with the selector that ends them."""

    scoring: tuple[Part, ...]
    selector: Selector

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.scoring, self.selector)


@dataclass(frozen=True)
class Pipeline:
    """An analyser and one pass or more. A later pass adds to the phrases, or ranks them anew."""

    analyser: Analyser
    parts: tuple[Part, ...]

    @cached_property
    def passes(self) -> list[Pass]:
        passes, start = [], 0
        for stop, part in enumerate(self.parts):
            if isinstance(part, Selector):
                passes.append(Pass(self.parts[start:stop], part))
                start = stop + 1
        return passes

    def part(self, kind: type[AnyPart]) -> AnyPart:
        return next(part for part in self.parts if isinstance(part, kind))

    def in_language(self, language: str) -> Self:
        return replace(self, analyser=replace(self.analyser, language=language))

    def configured(self, options: Mapping[str, object]) -> Self:
        """The same model with other values for the options that need no new training."""
        changed = [part.configured(options) for part in self.parts]
        if all(part is None for part in changed):
            check_options({}, options, "A trained model of this method")
        pairs = zip(self.parts, changed, strict=True)
        return replace(self, parts=tuple(old if new is None else new for old, new in pairs))

    def predict(
        self, documents: Sequence[Document], limits: Limits, explain: bool = False
    ) -> Found:
        """Each document's keyphrases, which never depend on the other documents."""
        batch = self.start(documents)
        for (scoring, selector), wanted in zip(self.passes, self._limits(limits), strict=True):
            batch = replace(batch, limits=wanted, effects={} if explain else None)
            scored = apply(scoring, batch)
            if explain:
                scored = replace(scored, effects=effects(scoring, batch))
            found = selector.select(scored)
            if len(self.passes) == 1:
                return found
            first = batch.first_pass or scored
            batch = Batch(batch.pool, counts=scored.counts, first_pass=first, selected=list(found))
        return list(map(limits.applied, batch.selected))

    def start(self, documents: Sequence[Document]) -> Batch:
        return Batch(Pool(self.analyser.tokens(documents)))

    def scored(self, documents: Sequence[Document]) -> Batch:
        """The batch as the first selector meets it."""
        return apply(self.passes[0].scoring, self.start(documents))

    def offered(self, documents: Sequence[Document]) -> Batch:
        """The batch with what the first pass's sources offer."""
        sources = [part for part in self.passes[0].scoring if isinstance(part, Source)]
        return apply(sources, self.start(documents))

    def candidates(self, documents: Sequence[Document]) -> Candidates:
        """Those of the first pass; n-grams if it has no source."""
        batch = self.offered(documents)
        return batch.candidates if batch.pool.offers else ngram_candidates(batch.tokens)

    def candidate_counts(self, documents: Sequence[Document]) -> Ints:
        """Shape (documents, 4): all candidates, the gold ones, the selected ones, and both."""
        last = self.parts[-1]
        own = last.candidate_counts(documents) if isinstance(last, WholeMethod) else None
        if own is not None:
            return own
        candidates = self.candidates(documents)
        is_gold = candidates.among(*gold_pairs(candidates))
        found = self.predict(documents, Limits("auto", 0))
        phrases = [[keyphrase.phrase for keyphrase in keyphrases] for keyphrases in found]
        selected = candidates.among(*phrase_pairs(candidates, phrases))
        kinds = (np.ones(len(candidates), bool), is_gold, selected, is_gold & selected)
        counts = [
            np.bincount(candidates.document[is_of_kind], minlength=len(documents))
            for is_of_kind in kinds
        ]
        return np.transpose(counts)

    def _limits(self, limits: Limits) -> list[Limits]:
        """What each pass must select, worked out from the last one back."""
        needed = [limits]
        for later in reversed(self.passes[1:]):
            for part in later.scoring:
                limits = part.limits_needed(limits)
            needed.insert(0, limits)
        return needed


def apply(parts: Iterable[Part], batch: Batch) -> Batch:
    for part in parts:
        batch = part.apply(batch)
    return batch
