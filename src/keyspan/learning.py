"""Making models: `train` and `pretrain` check their input, then call a method."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from keyspan import modelstore
from keyspan.corpus.spool import Spool
from keyspan.document import Document
from keyspan.errors import InputError, OptionError, option
from keyspan.methods import find_method, hub, overlap
from keyspan.methods.base import Report, Training
from keyspan.methods.generator.options import pretraining_options
from keyspan.model import Model, gives_subjects, load, reading_language
from keyspan.options import check_options
from keyspan.parallel import ALONE, Workers
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import newest
from keyspan.pipeline.storage import DEFAULT_MODEL, Provenance
from keyspan.readers import PhraseList, Source, as_documents
from keyspan.readers.entry import merged
from keyspan.readers.listed_gold import stripping_gold_lists
from keyspan.readers.phrase_lists import read_entries
from keyspan.text.analyser import Analyser
from keyspan.text.checks import warn_if_unsupported, warning_of_language
from keyspan.text.detection import AUTO, corpus_language
from keyspan.text.language import SEGMENTED, language_code, name_of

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
    vocabulary: PhraseList | None = None,
) -> Model:
    """Learn a model from documents.

    Args:
        documents: As for `Model.pipe`. Those without keyphrases count as unlabelled.
        method: Such as "ranker", "encoder" or "generator". By default that of `base`, or "ranker".
        base: The model to continue from, or None to start from nothing. Also a Hugging Face
            name or folder: of an encoder, unless the method is "generator".
        unlabelled: More text to count phrases in.
        valid: Labelled documents to check on. By default some of `documents` are held out.
        language: The language of the documents. By default that of a trained `base`, or else
            that of most of the first documents.
        options: Values for the method's options.
        jobs, cluster: As for `Model.pipe`.
        announce: Called with the name of each step as it begins.
        checkpoints: A folder in which a network keeps its progress, and from which it resumes.
        generator: A trained generator, whose phrases a ranker weighs with its own on `valid`.
        vocabulary: A thesaurus or a list of terms, as for `Model.extract`. The model then ranks
            its concepts, and learns from names in `keyphrases` or URIs in `subjects`, if any.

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
    # Without labelled input, the unlabelled documents tell the language.
    others = as_documents(unlabelled)
    valid = stripping_gold_lists(as_documents(valid))
    given = stripping_gold_lists(as_documents(documents))
    first = list(islice(given, 1))
    language, given = _in_a_language(chain(first, given) if first else others, language, base)
    if vocabulary is not None:
        if method or generator or cluster or base not in (DEFAULT_MODEL, "none", None):
            raise OptionError(
                f"{option('vocabulary')} has its own method. Leave out {option('method')}, "
                f"{option('base')}, {option('generator')} and {option('cluster')}."
            )
        analyser, given = _documents(
            chain(given, others),
            language,
            None,
            newest("analyser", "words"),
        )
        return _subject_model(
            list(given), vocabulary, valid, analyser, options or {}, jobs, announce
        )
    start, origin = _starting_point(base, method)
    method = method or (start.method if start else "encoder" if origin else "ranker")
    recipe = find_method(method)
    settings = check_options(recipe.OPTIONS, options or {})
    validation = _labelled(as_documents(valid))
    writer = None if generator is None else _generator(generator, method, validation)
    kind = newest("analyser", "words") if recipe.NEWEST_ANALYSER else Analyser
    analyser, given = _documents(given, language, start, kind)
    labelled: list[Document] = []
    rest = Spool(_without_labels(given, labelled) if first else given)
    rest.extend(others)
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
        raise OptionError(
            f"A {method} model cannot continue from another. Use {option('base', 'none')}."
        )
    if method == "encoder" and start and start._routing.bundled and analyser.language != "en":
        raise OptionError(
            f"The bundled encoder knows no {name_of(analyser.language)}. Give a multilingual one "
            f"with {option('base')}, such as "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    return _model(
        method,
        *recipe.train(training, _continued(start, training)),
        training,
        start,
    )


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
    fitted, findings = method.pretrain(training, _continued(start, training), counted)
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
    training = starting(training, _continued(start, training))
    return preview(training, Spool(as_documents(unlabelled)), count)


def _subject_model(
    documents: list[Document],
    vocabulary: PhraseList,
    valid: Source,
    analyser: Analyser,
    options: Mapping[str, object],
    jobs: int,
    announce: Callable[[str], None],
) -> Model:
    from keyspan.methods.subjects.training import OPTIONS, train_subjects

    settings = check_options(OPTIONS, options)
    announce("Reading the vocabulary")
    entries = [
        one for one in read_entries(vocabulary, analyser.language) if one.state == "accepted"
    ]
    if not analyser.keys([one.label for one in entries[:1000]]).any():
        raise InputError("The vocabulary has no terms. Give SKOS, Annif's TSV, or one term a line.")
    labelled, others = (
        [one for one in documents if bool(one.keyphrases or one.subjects) == flag]
        for flag in (True, False)
    )
    training = Training(
        labelled, others, list(as_documents(valid)), analyser, settings, Workers(jobs), announce
    )
    return _model("thesaurus", *train_subjects(training, merged(entries)), training, None)


def _pretraining(
    documents: Source,
    objective: str,
    base: Base,
    language: str | None,
    options: Mapping[str, object],
) -> tuple[Training, Model | None]:
    settings = pretraining_options(objective, options)
    start, origin = _starting_point(base, "generator")
    language, given = _in_a_language(documents, language, base)
    analyser, given = _documents(given, language, start, Analyser)
    unlabelled = list(given)
    _check_text(unlabelled)
    return Training([], unlabelled, [], analyser, settings, ALONE, lambda step: None, origin), start


def _model(
    method: str, fitted: Pipeline, findings: Report, training: Training, start: Model | None
) -> Model:
    report: Report = {
        "labelled_documents": len(training.labelled),
        "unlabelled_documents": len(training.unlabelled),
        **findings,
        "base": dict(start.training) if start else None,
        "sketch": overlap.sketch(training.labelled),
    }
    if report.get("held_out"):
        earlier = report if training.valid else report["base"]
        if overlap.were_seen(training.valid or training.labelled, earlier):
            report |= {"held_out": None, "scored_on_seen": True}
    return Model(fitted, Provenance(method, dict(training.options), report))


def _continued(start: Model | None, training: Training) -> Pipeline | None:
    return _pipeline_of(start, training.analyser.language) if start else None


def _pipeline_of(start: Model, language: str) -> Pipeline:
    return start._routing.own_pipeline(language)


def _starting_point(base: Base, method: str | None) -> tuple[Model | None, str]:
    """A keyspan model, or else a Hugging Face name or folder, or neither."""
    if base is None or base == "none":
        return None, ""
    if method not in (None, "ranker") and not isinstance(base, Model):
        origin = find_method(str(method)).ORIGIN
        if base == DEFAULT_MODEL:  # a ranker, which other methods cannot continue from
            if origin not in modelstore.BUNDLED:
                return None, origin
            base = origin
        if origin and not modelstore.exists(base):
            return None, str(base)
    is_foreign = not isinstance(base, Model) and not modelstore.exists(base) and hub.is_named(base)
    if is_foreign and method is None:
        return None, str(base)
    start = base if isinstance(base, Model) else load(base)
    if gives_subjects(start):
        raise OptionError(
            "A thesaurus's model cannot be continued. Train again on all the labels, with "
            f"{option('vocabulary')}."
        )
    if method not in (None, start.method):
        raise OptionError(
            f"A {method} model cannot start from a {start.method} model. Leave out "
            f"{option('base')}."
        )
    return start, ""


def _generator(generator: Model | str | Path, method: str, valid: list[Document]) -> Pipeline:
    if method != "ranker":
        raise OptionError(
            f"A {method} model cannot take a generator. Leave out {option('generator')}."
        )
    if not valid:
        raise OptionError(
            f"{option('generator')} needs {option('valid')}: labelled documents that the "
            "generator has not learned from, which show how far to trust it. Keep a few hundred "
            "aside."
        )
    model = generator if isinstance(generator, Model) else load(generator)
    if model.method != "generator":
        raise OptionError(
            f"{option('generator')} is a {model.method} model. Give one that was trained with "
            f"{option('method', 'generator')}."
        )
    model.extract("")  # one that cannot extract says so now, and not after the ranker's training
    return model._pipeline


def _in_a_language(
    source: Source, language: str | None, base: Base
) -> tuple[str | None, Iterator[Document]]:
    """The language to learn in, or None for that of `base`; and the documents, still unread."""
    documents = as_documents(source)
    if language not in (None, AUTO):
        return language_code(str(language)), documents
    if isinstance(base, Model):
        has_its_own = reading_language(base) != AUTO
    else:
        has_its_own = base not in (None, *modelstore.BUNDLED) and modelstore.exists(base or "")
    return (None, documents) if has_its_own and language is None else corpus_language(documents)


def _documents(
    documents: Iterator[Document], language: str | None, start: Model | None, kind: type[Analyser]
) -> tuple[Analyser, Iterator[Document]]:
    """A model that continues another keeps its analyser, by whose hashes the counts are stored."""
    code = language or (start.language if start else "en")
    analyser = _pipeline_of(start, code).analyser if start else kind(code)
    if code in SEGMENTED and type(analyser) is Analyser:
        raise OptionError(f"Only a ranker or an encoder of this keyspan reads {name_of(code)}.")
    warn_if_unsupported(code)
    return analyser, warning_of_language(documents, code)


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
            "The validation documents have no keyphrases. Name their column with "
            f"{option('keyphrase_field')}."
        )
    return labelled
