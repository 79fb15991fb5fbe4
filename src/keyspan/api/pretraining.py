"""`pretrain`: adapting a generator to a domain, with no labels."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from keyspan.api.model import Model
from keyspan.api.starting_point import Base, StartingPoint
from keyspan.corpus.spool import Spool
from keyspan.document import Document
from keyspan.papers.generator.options import pretraining_options
from keyspan.pipeline.storage import DEFAULT_MODEL
from keyspan.readers import Source, as_documents
from keyspan.runtime.workers import ALONE, Workers
from keyspan.training.base import Training, require_text


def pretrain(
    documents: Source,
    objective: str,
    *,
    base: Base = DEFAULT_MODEL,
    unlabelled: Source = (),
    valid: Source = (),
    language: str | None = None,
    options: Mapping[str, object] | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    announce: Callable[[str], None] = lambda step: None,
    checkpoints: str | Path | None = None,
) -> Model:
    """Adapt a generator to a domain, with no labels.

    Args:
        documents: The domain's text, as for `Model.pipe`.
        objective: "ssr" or "ssp" (salient span recovery or prediction), "ti" (text infilling) or
            "tg" (title generation).
        base: A generator, or a Hugging Face name or folder. By default BART.
        unlabelled, valid, language, options, jobs, cluster, announce, checkpoints: As for `train`.

    Returns:
        A generator to fine-tune with `train`. After "ssp" it also extracts as it is.

    Raises:
        InputError: There is no text, or there are no titles for "tg".
        ModelError: `base` cannot be opened.
        OptionError: The objective or an option is unknown.

    Example:
        >>> notes = ["replace worn fuel pump", "fuel pump leaking oil", "check drive belt"]
        >>> model = keyspan.pretrain(notes, "ssr", base=bart_folder, options={"steps": 2})
        >>> model.method, model.training["objective"]
        ('generator', 'ssr')
    """
    from keyspan.papers.generator import method

    training, start = _pretraining(documents, objective, base, language, options or {})
    training = replace(
        training,
        valid=list(as_documents(valid)),
        workers=Workers(jobs, cluster),
        announce=announce,
        checkpoints=Path(checkpoints) if checkpoints else None,
    )
    counted = Spool(as_documents(unlabelled))
    fitted, findings = method.pretrain(training, start.pipeline(training), counted)
    return start.trained(fitted, findings, training)


def preview_pretraining(
    documents: Source,
    objective: str,
    count: int,
    *,
    base: Base,
    unlabelled: Source,
    language: str | None,
    options: Mapping[str, object],
) -> list[tuple[Document, str, str]]:
    """Return the first documents, each with a source and a target that `pretrain` could draw."""
    from keyspan.papers.generator.training import preview, starting

    training, start = _pretraining(documents, objective, base, language, options)
    training = starting(training, start.pipeline(training))
    return preview(training, Spool(as_documents(unlabelled)), count)


def _pretraining(
    documents: Source,
    objective: str,
    base: Base,
    language: str | None,
    options: Mapping[str, object],
) -> tuple[Training, StartingPoint]:
    settings = pretraining_options(objective, options)
    start = StartingPoint.of(base, "generator")
    analyser, given = start.reading(as_documents(documents), language)
    unlabelled = list(given)
    require_text(unlabelled)
    training = Training(
        [], unlabelled, [], analyser, settings, ALONE, lambda step: None, start.network
    )
    return training, start
