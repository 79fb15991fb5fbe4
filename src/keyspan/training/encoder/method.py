"""The encoder as a method: a ranker, a fine-tuned encoder, and their blend."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from keyspan.document import Document
from keyspan.errors import OptionError, require
from keyspan.options import Option, check_options
from keyspan.pipeline import storage
from keyspan.pipeline.encoder.bank import CommonPhrases
from keyspan.pipeline.encoder.scorer import Encoder
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.linear import Linear
from keyspan.training.base import Method, Report, Training, require_labels
from keyspan.training.ranker.method import Ranker
from keyspan.training.schedule import SCHEDULE

_ENOUGH_TO_HOLD_OUT = 200  # with fewer documents, all are needed to learn from
_HOLD_OUT_ONE_IN = 10
_MOST_HELD_OUT = 500


class EncoderMethod(Method):
    ORIGIN = "accurate"
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        **SCHEDULE,
        "frozen_layers": Option(2, 0, 100),
        "salient": Option("none", words=("none", "tfidf", "ranker")),
        "absent": Ranker.OPTIONS["absent"],
    }

    def untrained(self, default: Pipeline) -> Pipeline:
        return storage.load_bundled(self.ORIGIN, default.analyser.language)[0]

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        if base is None:
            if not training.origin:
                raise OptionError(
                    "An encoder cannot start from nothing. Give a Hugging Face name, or accurate."
                )
            require_labels(training, "an encoder")
        learns = bool(training.labelled) or training.options["salient"] != "none"
        for module in ("torch", "transformers", "onnxscript", "onnxruntime") if learns else ():
            require(module, "fine-tune")
        training = _with_held_out(training)
        trees, encoding, common = (
            _apart(base) if base else (storage.default_pipeline(training.analyser.language), [], [])
        )
        report: Report = {}
        if learns:
            from keyspan.training.encoder.training import fine_tuned

            encoder, bank, report["encoder_steps"] = fine_tuned(training, base)
            common = [bank, *common[1:]] if bank else []
        shared = {name: training.options[name] for name in ("absent", "seed")}
        options = check_options(Ranker.OPTIONS, shared)
        ranker, findings = Ranker().train(replace(training, options=options), trees)
        (scoring, selector), *absent = ranker.passes
        if learns:
            from keyspan.training.encoder.blending import blended

            blend, selector, findings["held_out"] = blended(ranker, encoder, training)
            encoding = [encoder, blend]
        parts = (
            *scoring,
            *encoding,
            selector,
            *common,
            *(part for absent_pass in absent for part in absent_pass.parts),
        )
        return replace(ranker, parts=parts), findings | report


def _apart(model: Pipeline) -> tuple[Pipeline, list[Part], list[Part]]:
    """The ranker inside a model, the encoder with its blend, and the pass of common phrases."""
    encoder = model.part(Encoder)
    encoder_place = next(index for index, part in enumerate(model.parts) if part is encoder)
    encoding = [encoder, model.parts[encoder_place + 1]]
    assert isinstance(encoding[1], Linear)
    common = [
        part
        for own_pass in model.passes
        if isinstance(own_pass.parts[0], CommonPhrases)
        for part in own_pass.parts
    ]
    taken = set(map(id, (*encoding, *common)))
    return (
        replace(model, parts=tuple(part for part in model.parts if id(part) not in taken)),
        encoding,
        common,
    )


def _with_held_out(training: Training) -> Training:
    """The blend must be fitted on documents that neither the trees nor the encoder have seen."""
    documents: Sequence[Document] = training.labelled
    if training.valid or len(documents) < _ENOUGH_TO_HOLD_OUT:
        return training
    texts = list(dict.fromkeys((document.title, document.text) for document in documents))
    count = min(_MOST_HELD_OUT, len(texts) // _HOLD_OUT_ONE_IN)
    held = {texts[index] for index in np.random.default_rng(0).permutation(len(texts))[:count]}
    rest, valid = (
        [document for document in documents if ((document.title, document.text) in held) == flag]
        for flag in (False, True)
    )
    return replace(training, labelled=rest, valid=valid)
