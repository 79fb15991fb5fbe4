"""The runs of tokens that the analyser takes for phrases."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from keyspan.arrays import Bools
from keyspan.options import Option
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.migration.short_phrases import short_phrases
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.text.kinds import Kind
from keyspan.text.ngrams import LONGEST, ngrams
from keyspan.text.phrase_rules import term_like
from keyspan.text.tokens import Tokens


@dataclass(frozen=True)
class NGrams(Source):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "rule": Option("phrases", words=("phrases", "short", "maui"))
    }

    rule: str = "phrases"

    def offer(self, batch: Batch) -> Offer:
        tokens = batch.tokens
        allow = {"phrases": term_like, "short": short_phrases, "maui": _between_content_words}
        start, stop, key = ngrams(tokens, allow[self.rule](tokens))
        return Offer(tokens.document[start], key, start, stop)


def _between_content_words(tokens: Tokens) -> Bools:
    """Any n-gram that neither starts nor ends with a stop word, nor cuts a hyphenated word."""
    content = tokens.kind == Kind.WORD
    ends = content & ~np.roll(tokens.joined, -1)
    unbroken = np.logical_and.accumulate([np.roll(tokens.is_word, -n) for n in range(LONGEST)])
    return content & ~tokens.joined & unbroken & [np.roll(ends, -n) for n in range(LONGEST)]
