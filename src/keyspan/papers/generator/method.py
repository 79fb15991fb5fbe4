"""The generator as a method: fine-tuning on keyphrases, and pre-training without them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

from keyspan.document import Document, batches
from keyspan.errors import option, warn
from keyspan.options import Option, check_options
from keyspan.papers.generator.engines import Decoding
from keyspan.papers.generator.model import GeneratorModel
from keyspan.papers.generator.options import DECODING, FINE_TUNING
from keyspan.papers.generator.training import BART, starting, train_network
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.training import find_method
from keyspan.training.base import Method, Report, Training, require_labels

_SILVER = Limits(5, 5)  # as Shen et al. take


class Generator(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = FINE_TUNING
    NEEDS_TRAINING: ClassVar[bool] = True
    ORIGIN: ClassVar[str] = BART

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        documents = list(training.labelled)
        if training.options["silver"] != "none":
            documents += _with_silver_labels(training)
        else:
            require_labels(training, "generator")
            if training.unlabelled:
                warn(
                    f"The generator leaves out {len(training.unlabelled):,} documents without "
                    "keyphrases. To use them, pretrain on them, or give "
                    f"{option('options.silver', 'autokeygen')}."
                )
        return _trained(training, base, documents, ())


def pretrain(
    training: Training, base: Pipeline | None, counted: Sequence[Document]
) -> tuple[Pipeline, Report]:
    pipeline, report = _trained(training, base, training.unlabelled, counted)
    return pipeline, {"objective": training.options["objective"], **report}


def _trained(
    training: Training,
    base: Pipeline | None,
    documents: Sequence[Document],
    counted: Sequence[Document],
) -> tuple[Pipeline, Report]:
    attached, shape, report = train_network(starting(training, base), documents, counted)
    decoding = Decoding(**{name: training.options[name] for name in DECODING})
    model = GeneratorModel(attached, shape, decoding, training.options.get("objective", ""))
    return Pipeline(training.analyser, (model,)), report


def _with_silver_labels(training: Training) -> list[Document]:
    method = find_method(training.options["silver"])
    defaults = check_options(method.OPTIONS, {})
    labeller, _ = method.train(replace(training, options=defaults, origin=""), None)
    training.announce("Making silver labels")
    return [
        replace(document, keyphrases=tuple(keyphrase.phrase for keyphrase in found))
        for batch in batches(training.unlabelled)
        for document, found in zip(batch, labeller.predict(batch, _SILVER), strict=True)
        if found
    ]
