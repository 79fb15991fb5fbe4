"""Making models: `train` and `pretrain` check their input, then call a method."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

from keyspan import modelstore
from keyspan.corpus.spool import Spool
from keyspan.document import Document
from keyspan.errors import InputError, OptionError
from keyspan.methods import find_method
from keyspan.methods.base import Report, Training
from keyspan.methods.generator.options import pretraining_options
from keyspan.model import Model, load
from keyspan.options import check_options
from keyspan.parallel import ALONE, Workers
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import newest
from keyspan.pipeline.storage import DEFAULT_MODEL, Provenance
from keyspan.readers import Source, as_documents
from keyspan.readers.embedded import Leaks
from keyspan.text.analyser import Analyser
from keyspan.text.checks import warning_of_language
from keyspan.text.language import language_code

Base = Model | str | Path | None


def train(
    documents: Source,
    method: str | None = None,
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
    generator: Model | str | Path | None = None,
) -> Model:
    """Learn a model from documents.

    Args:
        documents: As for `Model.pipe`. Those without keyphrases count as unlabelled.
        method: One of `keyspan models`. By default that of `base`, or "ranker".
        base: The model to continue from, or None to start from nothing. For a generator, also a
            Hugging Face name or folder.
        unlabelled: More text to count phrases in.
        valid: Labelled documents to check on. By default some of `documents` are held out.
        language: The language of the documents. By default that of `base`, or English.
        options: Values for the method's options.
        jobs, cluster: As for `Model.pipe`.
        announce: Called with the name of each step as it begins.
        checkpoints: A folder in which a generator keeps its progress, and from which it resumes.
        generator: A trained generator, whose phrases a ranker weighs with its own on `valid`.

    Returns:
        The model, not yet saved. Its `training` tells how it scored on held-out documents.

    Raises:
        InputError: There is no text, or no keyphrase to learn from.
        ModelError: `base` or `generator` cannot be opened.
        OptionError: The method or an option is unknown, or the method does not suit `base`.

    Example:
        >>> parts = ["fuel pump", "drive belt", "air filter"]
        >>> notes = [{"text": f"replace worn {part}", "keyphrases": [part]} for part in parts]
        >>> model = keyspan.train(notes, options={"trees": 10})
        >>> model.training["labelled_documents"], model.extract("replace fan belt")[0].phrase
        (3, 'fan belt')
    """
    start, origin = _starting_point(base, method)
    method = method or (start.method if start else "ranker")
    recipe = find_method(method)
    settings = check_options(recipe.OPTIONS, options or {})
    validation = _labelled(as_documents(valid))
    writer = None if generator is None else _generator(generator, method, validation)
    kind = newest("analyser", "words") if recipe.NEWEST_ANALYSER else Analyser
    analyser, given = _documents(documents, language, start, kind)
    labelled: list[Document] = []
    rest = Spool(_without_labels(given, labelled))
    rest.extend(as_documents(unlabelled))
    training = Training(
        labelled=labelled,
        unlabelled=rest,
        valid=validation,
        analyser=analyser,
        options=settings,
        workers=Workers(jobs, cluster),
        announce=announce,
        origin=origin,
        checkpoints=Path(checkpoints) if checkpoints else None,
        generator=writer,
    )
    _check_text(chain(labelled, rest))
    if start and not recipe.CAN_CONTINUE:
        raise OptionError(f"A {method} model cannot continue from another. Use --from none.")
    leaks = Leaks()
    for document in (*training.labelled, *training.valid):
        leaks.check(document)
    leaks.report()
    return _model(method, *recipe.train(training, _pipeline_of(start, analyser)), training, start)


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
    from keyspan.methods.generator import method

    training, start = _pretraining(documents, objective, base, language, options or {})
    training = replace(
        training,
        valid=list(as_documents(valid)),
        workers=Workers(jobs, cluster),
        announce=announce,
        checkpoints=Path(checkpoints) if checkpoints else None,
    )
    counted = Spool(as_documents(unlabelled))
    fitted, findings = method.pretrain(training, _pipeline_of(start, training.analyser), counted)
    return _model("generator", fitted, findings, training, start)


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
    """The first documents, each with a source and a target that `pretrain` could draw for it."""
    from keyspan.methods.generator.training import preview, starting

    training, start = _pretraining(documents, objective, base, language, options)
    training = starting(training, _pipeline_of(start, training.analyser))
    return preview(training, Spool(as_documents(unlabelled)), count)


def _pretraining(
    documents: Source,
    objective: str,
    base: Base,
    language: str | None,
    options: Mapping[str, object],
) -> tuple[Training, Model | None]:
    settings = pretraining_options(objective, options)
    start, origin = _starting_point(base, "generator")
    analyser, given = _documents(documents, language, start, Analyser)
    unlabelled = list(given)
    _check_text(unlabelled)
    return Training([], unlabelled, [], analyser, settings, ALONE, lambda step: None, origin), start


def _model(
    method: str, fitted: Pipeline, findings: Report, training: Training, start: Model | None
) -> Model:
    report = {
        "labelled_documents": len(training.labelled),
        "unlabelled_documents": len(training.unlabelled),
        **findings,
        "base": dict(start.training) if start else None,
    }
    return Model(fitted, Provenance(method, dict(training.options), report))


def _pipeline_of(start: Model | None, analyser: Analyser) -> Pipeline | None:
    return start._pipeline.in_language(analyser.language) if start else None


def _starting_point(base: Base, method: str | None) -> tuple[Model | None, str]:
    """A keyspan model, or else a Hugging Face name or folder, or neither."""
    if base is None or base == "none":
        return None, ""
    if method not in (None, "ranker") and not isinstance(base, Model):
        origin = find_method(str(method)).ORIGIN
        if base == DEFAULT_MODEL:  # a ranker, which other methods cannot continue from
            return None, origin
        if origin and not modelstore.exists(base):
            return None, str(base)
    start = base if isinstance(base, Model) else load(base)
    if method not in (None, start.method):
        raise OptionError(
            f"A {method} model cannot start from a {start.method} model. Leave out --from."
        )
    return start, ""


def _generator(generator: Model | str | Path, method: str, valid: list[Document]) -> Pipeline:
    if method != "ranker":
        raise OptionError(f"A {method} model cannot take a generator. Leave out --generator.")
    if not valid:
        raise OptionError(
            "--generator needs --valid: labelled documents that the generator has not learned "
            "from, which show how far to trust it. Keep a few hundred aside."
        )
    model = generator if isinstance(generator, Model) else load(generator)
    if model.method != "generator":
        raise OptionError(
            f"--generator is a {model.method} model. Give one from `keyspan train --method "
            "generator`."
        )
    model.extract("")  # one that cannot extract says so now, and not after the ranker's training
    return model._pipeline


def _documents(
    source: Source, language: str | None, start: Model | None, kind: type[Analyser]
) -> tuple[Analyser, Iterator[Document]]:
    """A model that continues another keeps its analyser, by whose hashes the counts are stored."""
    code = language_code(language or (start.language if start else "en"))
    analyser = start._pipeline.in_language(code).analyser if start else kind(code)
    return analyser, warning_of_language(as_documents(source), code)


def _without_labels(documents: Iterable[Document], labelled: list[Document]) -> Iterator[Document]:
    """The unlabelled documents. The others are added to `labelled`."""
    for document in documents:
        if document.keyphrases:
            labelled.append(document)
        else:
            yield document


def _check_text(documents: Iterable[Document]) -> None:
    if not any(one.text.strip() or one.title for one in documents):
        raise InputError("There is no text to learn from. Give at least one document.")


def _labelled(documents: Iterable[Document]) -> list[Document]:
    given = list(documents)
    labelled = [document for document in given if document.keyphrases]
    if given and not labelled:
        raise InputError(
            "The validation documents have no keyphrases. Name their column with --keyphrase-field."
        )
    return labelled
