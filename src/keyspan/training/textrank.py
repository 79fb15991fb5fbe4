"""TextRank (Mihalcea and Tarau 2004), with stop words in place of a part-of-speech filter."""

from keyspan.pipeline.features.textrank import WordRanks
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.product import Product
from keyspan.pipeline.selectors.top import Top
from keyspan.pipeline.sources.ngrams import NGrams
from keyspan.training.base import Method, Report, Training

_PARTS = (NGrams(), WordRanks(), Product(tuple(WordRanks.COLUMNS)), Top())


class TextRank(Method):
    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        return Pipeline(training.analyser, _PARTS), {}

    def untrained(self, default: Pipeline) -> Pipeline:
        return Pipeline(default.analyser, _PARTS)
