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
from keyspan.methods.base import Method, Report, Training, check_options
from keyspan.methods.generator.options import pretraining_options
from keyspan.model import DEFAULT_MODEL, Model, load
from keyspan.modelstore import Manifest
from keyspan.parallel import ALONE, Workers
from keyspan.readers import Source, as_documents
from keyspan.readers.embedded import Leaks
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
    """Learn from documents, on top of the model `base`, or from nothing if that is None.

    Documents without keyphrases count as unlabelled. `announce` is told each step as it begins.
    A generator keeps its progress in the folder `checkpoints`, and resumes from there.
    A ranker also takes the phrases of a trained `generator`, and weighs them on `valid`.
    """
    start, origin = _starting_point(base, method)
    method = method or (start.method if start else "ranker")
    kind = find_method(method)
    settings = check_options(kind.OPTIONS, options or {})
    validation = _labelled(as_documents(valid))
    adviser = None if generator is None else _adviser(generator, method, validation)
    language, given = _documents(documents, language, start)
    labelled: list[Document] = []
    rest = Spool(_without_labels(given, labelled))
    rest.extend(as_documents(unlabelled))
    training = Training(
        labelled=labelled,
        unlabelled=rest,
        valid=validation,
        language=language,
        options=settings,
        workers=Workers(jobs, cluster),
        announce=announce,
        origin=origin,
        checkpoints=Path(checkpoints) if checkpoints else None,
        generator=adviser,
    )
    _check_text(chain(labelled, rest))
    if start and not kind.GOES_ON:
        raise OptionError(f"A {method} model cannot go on from another. Use --from none.")
    leaks = Leaks()
    for document in (*training.labelled, *training.valid):
        leaks.check(document)
    leaks.report()
    return _model(method, *kind.fit(training, start._method if start else None), training, start)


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
    """Adapt a generator to a domain, with no labels. `objective` is ssr, ssp, ti or tg.

    `unlabelled` is more text to count phrases in. The rest is as for `train`.
    """
    from keyspan.methods.generator.method import Generator

    training, start = _pretraining(documents, objective, base, language, options or {})
    training = replace(
        training,
        valid=list(as_documents(valid)),
        workers=Workers(jobs, cluster),
        announce=announce,
        checkpoints=Path(checkpoints) if checkpoints else None,
    )
    counted = Spool(as_documents(unlabelled))
    fitted, findings = Generator.pretrain(training, start._method if start else None, counted)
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
    training = starting(training, start._method if start else None)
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
    language, given = _documents(documents, language, start)
    unlabelled = list(given)
    _check_text(unlabelled)
    return Training([], unlabelled, [], language, settings, ALONE, lambda step: None, origin), start


def _model(
    method: str, fitted: Method, findings: Report, training: Training, start: Model | None
) -> Model:
    report = {
        "labelled_documents": len(training.labelled),
        "unlabelled_documents": len(training.unlabelled),
        **findings,
        "base": dict(start.training) if start else None,
    }
    options = dict(training.options)
    return Model(
        fitted, Manifest(method, training.language, options, report, fitted.FEATURES_VERSION)
    )


def _starting_point(base: Base, method: str | None) -> tuple[Model | None, str]:
    """A keyspan model, or else a Hugging Face name or folder, or neither."""
    if base is None or base == "none":
        return None, ""
    if method not in (None, "ranker") and not isinstance(base, Model):
        origin = find_method(str(method)).ORIGIN
        if base == DEFAULT_MODEL:  # a ranker, which other methods cannot go on from
            return None, origin
        if origin and not modelstore.exists(base):
            return None, str(base)
    start = base if isinstance(base, Model) else load(base)
    if method not in (None, start.method):
        raise OptionError(
            f"A {method} model cannot start from a {start.method} model. Leave out --from."
        )
    return start, ""


def _adviser(generator: Model | str | Path, method: str, valid: list[Document]) -> Method:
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
    return model._method


def _documents(
    source: Source, language: str | None, start: Model | None
) -> tuple[str, Iterator[Document]]:
    code = language_code(language or (start.language if start else "en"))
    return code, warning_of_language(as_documents(source), code)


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
