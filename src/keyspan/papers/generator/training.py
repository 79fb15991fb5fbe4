"""One run of pre-training or fine-tuning, from documents to the files of a model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from keyspan.document import Document
from keyspan.errors import InputError, OptionError, option, require
from keyspan.papers.generator.codec import Codec, Shape
from keyspan.papers.generator.conversion import convert
from keyspan.papers.generator.examples import ExampleMaker, usable
from keyspan.papers.generator.network import Origin
from keyspan.papers.generator.objectives import MASK
from keyspan.papers.generator.options import DECODING
from keyspan.papers.generator.plan import Plan, encoded
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.pipeline import Pipeline
from keyspan.training import hub
from keyspan.training.base import Report, Training
from keyspan.training.checkpoints import Run

if TYPE_CHECKING:
    from accelerate import Accelerator

BART = "facebook/bart-base"
_HOLD_OUT_ONE_IN = 20
_MOST_HELD_OUT = 200


def starting(training: Training, base: Pipeline | None) -> Training:
    """With the network to start from as its origin. From nothing, BART's has random weights."""
    if base:
        return replace(training, origin=str(base.parts[-1].files().folder))
    if training.origin:
        return training
    return replace(training, origin=BART, options={**training.options, "weights": "random"})


def train_network(
    training: Training, documents: Sequence[Document], counted: Sequence[Document] = ()
) -> tuple[Attached, Shape, Report]:
    """Train the network `training.origin`. Salient spans are counted in `counted` too."""
    objective = training.options.get("objective")
    documents, valid = usable(documents, objective), usable(training.valid, objective)
    if not documents:
        raise InputError(f"No labelled document has any text. Check {option('text_field')}.")
    for module in ("accelerate", "ctranslate2"):
        require(module, "generator")
    resumed_run = partial(_resumed_run, documents=documents, valid=valid, counted=counted)
    if training.checkpoints:
        return resumed_run(training)
    with hub.scratch_folder() as scratch:
        attached, shape, report = resumed_run(
            replace(training, checkpoints=scratch), is_scratch=True
        )
    hub.keep_with(attached, scratch)
    return attached, shape, report


def preview(
    training: Training, counted: Sequence[Document], count: int
) -> list[tuple[Document, str, str]]:
    documents = usable(training.unlabelled, training.options["objective"])
    codec = _codec(Origin(training.origin), training, documents)
    draw = ExampleMaker.of(codec, training, chain(documents, counted))
    examples = draw(documents[:count], np.random.default_rng(training.options["seed"]))
    return [
        (document, source.replace(MASK, codec.mask), target)
        for document, (source, target) in zip(documents, examples, strict=False)
    ]


def _codec(origin: Origin, training: Training, documents: Sequence[Document]) -> Codec:
    lowercase = training.options["lowercase"]
    if lowercase == "auto":  # case tells nothing where most texts have only one
        texts = [document.title + document.text for document in documents[:1000]]
        lowercase = sum(text.islower() or text.isupper() for text in texts) > len(texts) / 2
    return origin.codec(training.options["source_tokens"], bool(lowercase))


def _resumed_run(
    training: Training,
    documents: Sequence[Document],
    valid: Sequence[Document],
    counted: Sequence[Document],
    is_scratch: bool = False,
) -> tuple[Attached, Shape, Report]:
    training.announce(f"Opening {training.origin}")
    origin = Origin(training.origin)
    import torch
    from accelerate import Accelerator

    accelerator = Accelerator(cpu=not torch.cuda.is_available(), mixed_precision="no")
    if is_scratch and accelerator.num_processes > 1:
        raise OptionError("Several processes need a folder that they share. Give checkpoints.")
    if training.workers.jobs > 1:
        torch.set_num_threads(training.workers.jobs)
    codec = _codec(origin, training, documents)
    run = Run.of(training, [documents, valid, counted], ignored=DECODING)
    if run.report() is None:
        examples = ExampleMaker.of(codec, training, chain(documents, counted))
        _train(training, origin, examples, *_split(documents, valid), accelerator, run)
    result = Attached.all_in(run.best), codec.shape, run.report() or {}
    accelerator.wait_for_everyone()
    return result


def _train(
    training: Training,
    origin: Origin,
    examples: ExampleMaker,
    documents: Sequence[Document],
    valid: Sequence[Document],
    accelerator: "Accelerator",
    run: Run,
) -> None:
    import torch

    from keyspan.papers.generator.loop import GeneratorLoop, best_step

    plan = Plan.of(len(documents), training.options)
    torch.manual_seed(training.options["seed"])
    network = origin.network(training.options, repeats=plan.steps > plan.steps_an_epoch)
    if accelerator.is_main_process:
        origin.describe(network, examples.codec, run.best)
    batches = partial(plan.batches, documents, examples)
    pairs = encoded(valid, examples, np.random.default_rng(0))
    curve = GeneratorLoop(accelerator, network, plan, run, batches, pairs).train(training.announce)
    accelerator.free_memory()
    if accelerator.is_main_process:
        training.announce("Converting for CTranslate2")
        convert(run.best)
        losses = [[step, loss] for step, _, _, loss in curve if loss is not None]
        report = {
            "steps": plan.steps,
            "best_step": best_step(curve),
            "validation_documents": len(valid),
            "validation_loss": min((loss for _, loss in losses), default=None),
            "validation_losses": losses,
        }
        run.finish(report, curve)
    accelerator.wait_for_everyone()


def _split(
    documents: Sequence[Document], valid: Sequence[Document]
) -> tuple[Sequence[Document], Sequence[Document]]:
    """With no validation documents given, a few are held out."""
    if valid:
        return documents, valid
    count = min(_MOST_HELD_OUT, len(documents) // _HOLD_OUT_ONE_IN)
    order = np.random.default_rng(0).permutation(len(documents))
    return [documents[index] for index in sorted(order[count:])], [
        documents[index] for index in order[:count]
    ]
