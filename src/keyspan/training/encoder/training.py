"""Fine-tuning an encoder: on salient spans if asked, and then on labels."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import torch

from keyspan.document import Document, batches
from keyspan.pipeline.encoder.bank import CommonPhrases
from keyspan.pipeline.encoder.scorer import Encoder
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.pipeline import Pipeline
from keyspan.training import hub
from keyspan.training.base import Training
from keyspan.training.checkpoints import Run
from keyspan.training.encoder import files
from keyspan.training.encoder.loop import Learner, fit
from keyspan.training.salient_spans import TfIdfSpans, ranker_spans

_SALIENT_SPANS = 10
_MOST_UNLABELLED = 50_000


def fine_tuned(
    training: Training, base: Pipeline | None
) -> tuple[Encoder, CommonPhrases | None, int]:
    """With the base's bank of phrases, which must follow the encoder; and the steps taken."""
    options = training.options
    training.announce(f"Opening {training.origin or 'the encoder'}")
    if training.workers.jobs > 1:
        torch.set_num_threads(training.workers.jobs)
    torch.manual_seed(options["seed"])
    opened = files.from_part(base.part(Encoder)) if base else files.from_hub(training.origin)
    opened.network.freeze(options["frozen_layers"])
    bank = (
        next((part for part in base.parts if isinstance(part, CommonPhrases)), None)
        if base
        else None
    )
    learner = Learner(*opened, bank)
    if base:
        training = replace(training, origin=str(base.part(Encoder).attached.folder))
    stages = [
        (_with_salient_spans(training), {"epochs": 1, "steps": "auto"}),
        (training.labelled, {}),
    ]
    with hub.scratch_folder() as scratch:
        training, steps = replace(training, checkpoints=training.checkpoints or scratch / "runs"), 0
        for index, (documents, changes) in enumerate(stages):
            if documents:
                run = Run.of(training, [own for own, _ in stages[: index + 1]])
                steps += fit(
                    learner, documents, replace(training, options={**options, **changes}), run
                )
        training.announce("Converting for ONNX Runtime")
        files.write(opened, scratch / "encoder")
    attached = Attached.all_in(scratch / "encoder")
    hub.keep_with(attached, scratch)
    return Encoder(attached, opened.window), learner.learned_bank(), steps


def _with_salient_spans(training: Training) -> Sequence[Document]:
    """Wu et al.'s salient span prediction: the spans stand in for keyphrases."""
    if training.options["salient"] == "none":
        return []
    training.announce("Finding salient spans")
    analyser, everything = training.analyser, (training.unlabelled, training.labelled)
    find = (
        TfIdfSpans.over(chain(*everything), analyser, _SALIENT_SPANS, training.workers)
        if training.options["salient"] == "tfidf"
        else ranker_spans(analyser.language, _SALIENT_SPANS)
    )
    step = -(-sum(map(len, everything)) // _MOST_UNLABELLED)
    return [
        replace(document, keyphrases=tuple(keyphrase.phrase for keyphrase in found), fields={})
        for batch in batches(
            document for index, document in enumerate(chain(*everything)) if index % step == 0
        )
        for document, found in zip(batch, find(batch), strict=True)
    ]
