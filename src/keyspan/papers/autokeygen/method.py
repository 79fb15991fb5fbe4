"""AutoKeyGen as a method: training collects a corpus's counts and its noun phrases."""

from collections.abc import Mapping
from itertools import chain
from typing import ClassVar

from keyspan.corpus.counts import count_corpus
from keyspan.options import Option
from keyspan.papers.autokeygen.bank import Bank
from keyspan.papers.autokeygen.embedding import MINILM, Encoder
from keyspan.papers.autokeygen.model import AutoKeyGenModel
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.pipeline import Pipeline
from keyspan.training import hub
from keyspan.training.base import Method, Report, Training


class AutoKeyGen(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"min_count": Option(2, 1, 1000)}
    CAN_CONTINUE: ClassVar[bool] = False
    ORIGIN: ClassVar[str] = MINILM

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        with hub.scratch_folder() as scratch:
            Encoder(training.origin or MINILM).save(scratch)
        attached = Attached.all_in(scratch)
        hub.keep_with(attached, scratch)
        training.announce("Collecting noun phrases")
        given, least = (training.labelled, training.unlabelled), training.options["min_count"]
        corpus = count_corpus(chain(*given), training.analyser, training.workers).pruned(least)
        bank = Bank.of(chain(*given), corpus, training.analyser, least)
        model = AutoKeyGenModel(corpus, bank, attached)
        return Pipeline(training.analyser, (model,)), {"bank_phrases": len(bank.spellings)}

    def untrained(self, default: Pipeline) -> Pipeline:
        bank = Bank([], default.analyser.language)
        model = AutoKeyGenModel(default.part(Corpus).counts, bank, Attached())
        return Pipeline(default.analyser, (model,))
