"""The baseline that scores a phrase by its count times its rarity in a corpus."""

from itertools import chain

from keyspan.corpus.counts import CorpusCounts, count_corpus
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.features.tfidf import TfIdfFactors
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.product import Product
from keyspan.pipeline.selectors.top import Top
from keyspan.pipeline.sources.ngrams import NGrams
from keyspan.training.base import Method, Report, Training

_PARTS = (NGrams(), TfIdfFactors(), Product(tuple(TfIdfFactors.COLUMNS)), Top())


class TfIdf(Method):
    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        documents = chain(training.labelled, training.unlabelled)
        counts = count_corpus(documents, training.analyser, training.workers)
        if base:
            counts = CorpusCounts.merge([base.part(Corpus).counts, counts])
        return Pipeline(training.analyser, (Corpus(counts), *_PARTS)), {}

    def untrained(self, default: Pipeline) -> Pipeline:
        return Pipeline(default.analyser, (default.part(Corpus), *_PARTS))
