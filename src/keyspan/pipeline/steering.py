"""Limits on a phrase's length, and seed words, which a caller sets for one run."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from keyspan.arrays import Bools, Floats, Ints
from keyspan.document import Document
from keyspan.errors import OptionError
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import Scorer
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.threshold import Threshold
from keyspan.pipeline.selectors.top import Top
from keyspan.text.analyser import Analyser
from keyspan.text.kinds import Kind
from keyspan.text.matching import PhraseIndex
from keyspan.text.term_text import TermText

_SEED_LOG_ODDS = 2.0
_RULED_OUT = -30.0


@dataclass(frozen=True)
class Steering:
    min_words: int = 1
    max_words: int | None = None
    seeds: tuple[str, ...] = ()

    @classmethod
    def of(cls, min_words: int, max_words: int | None, seeds: Collection[str]) -> "Steering":
        most = min_words if max_words is None else max_words
        if not all(hasattr(limit, "__index__") for limit in (min_words, most)) or not (
            1 <= min_words <= most
        ):
            raise OptionError(
                f"No phrase has from {min_words!r} to {most!r} words. Give whole numbers from 1, "
                "the smaller first."
            )
        given = (seeds,) if isinstance(seeds, str) else tuple(seeds)
        if wrong := [seed for seed in given if not isinstance(seed, str) or not seed.strip()]:
            raise OptionError(f"The seed {wrong[0]!r} is no word. Give words or phrases.")
        return cls(min_words, max_words, given)

    @property
    def limits_length(self) -> bool:
        return self.min_words > 1 or self.max_words is not None

    def fits(self, sizes: Ints) -> Bools:
        return (sizes >= self.min_words) & (sizes <= (self.max_words or sizes))

    def allows(self, phrases: Sequence[str], analyser: Analyser) -> Bools:
        tokens = analyser.tokens(list(map(Document, phrases)))
        return self.fits(
            tokens.per_document((tokens.kind < Kind.COMMA) & ~tokens.joined).astype(int)
        )

    def applied(self, pipeline: Pipeline) -> Pipeline:
        """It comes before the selector, or a longer phrase would hide its parts."""
        scoring, selector = pipeline.passes[0]
        if self == Steering():
            return pipeline
        if not isinstance(selector, Threshold | Top):
            if self.seeds:
                raise OptionError("Seed words steer a ranker, an encoder or a baseline only.")
            return pipeline
        index = PhraseIndex(self.seeds, pipeline.analyser, is_shouted=True) if self.seeds else None
        steered = _Steered(self, index, isinstance(selector, Threshold))
        return replace(pipeline, parts=(*scoring, steered, *pipeline.parts[len(scoring) :]))


@dataclass(frozen=True)
class _Steered(Scorer):
    steering: Steering
    seeds: PhraseIndex | None
    in_log_odds: bool

    def reads(self) -> Collection[str]:
        return (SCORE,)

    def score(self, batch: Batch) -> Floats:
        candidates, scores = batch.candidates, batch.score.astype(float)
        change = np.zeros(len(scores))
        if self.seeds:
            found = self.seeds.find(TermText.of(batch.tokens))
            starts = np.zeros(len(batch.tokens))
            for size in np.unique(found.stop - found.start).tolist():
                starts[:] = 0
                starts[found.start[found.stop - found.start == size]] = 1
                before = np.append(0, np.cumsum(starts))
                last = candidates.head + np.maximum(candidates.size - size + 1, 0)
                change[np.flatnonzero(before[last] > before[candidates.head])] = _SEED_LOG_ODDS
        joined = batch.tokens.joined  # "low-pressure" is one word
        words = candidates.size - candidates.word_sum(joined.astype(int)) + joined[candidates.head]
        change[np.flatnonzero(~self.steering.fits(words))] = _RULED_OUT
        return scores + change if self.in_log_odds else scores * np.exp(change)
