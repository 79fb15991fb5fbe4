"""`train`: it checks its input, and calls a method."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from keyspan.api.model import Model, load
from keyspan.api.starting_point import Base, StartingPoint
from keyspan.corpus.spool import Spool
from keyspan.document import Document
from keyspan.errors import InputError, OptionError, option
from keyspan.options import check_options
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.storage import DEFAULT_MODEL
from keyspan.readers import PhraseList, Source, as_documents
from keyspan.readers.listed_gold import stripping_gold_lists
from keyspan.readers.phrase_lists import read_entries
from keyspan.readers.reader import Reader
from keyspan.runtime.workers import Workers
from keyspan.text.lang import name_of
from keyspan.training import find_method
from keyspan.training.base import Training, require_text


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
    text_field: str | Sequence[str] = (),
    title_field: str | None = None,
    keyphrase_field: str | None = None,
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
        text_field, title_field, keyphrase_field: As for `read`.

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
    if vocabulary is None and method != "thesaurus":
        start = StartingPoint.of(base, method)
    else:
        start = _of_a_thesaurus(vocabulary, method, base, generator or cluster)
    recipe = find_method(start.method)
    settings = check_options(recipe.OPTIONS, options or {})
    reader = Reader.of(text_field, title_field, None, keyphrase_field)
    has_labels = _has_subjects if vocabulary is not None else _has_keyphrases
    validation = _validation(stripping_gold_lists(as_documents(valid, reader)), has_labels)
    writer = None if generator is None else _generator(generator, start.method, validation)

    given = stripping_gold_lists(as_documents(documents, reader))
    others = as_documents(unlabelled, Reader.of(text_field, title_field))
    first = list(islice(given, 1))
    # Without labelled input, the unlabelled documents tell the language.
    analyser, given = start.reading(chain(first, given) if first else others, language)
    labelled: list[Document] = []
    rest = Spool(_without_labels(given, has_labels, labelled) if first else given)
    rest.extend(others)
    if vocabulary is None:
        require_text(chain(labelled, rest))
    if start.method == "encoder" and start.is_bundled and analyser.language != "en":
        raise OptionError(
            f"The bundled encoder knows no {name_of(analyser.language)}. Give a multilingual one "
            f"with {option('base')}, such as "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    training = Training(
        labelled=labelled,
        unlabelled=rest,
        valid=validation,
        analyser=analyser,
        options=settings,
        workers=Workers(jobs, cluster),
        announce=announce,
        origin=start.network,
        checkpoints=Path(checkpoints) if checkpoints else None,
        generator=writer,
        vocabulary=() if vocabulary is None else read_entries(vocabulary, analyser.language),
    )
    pipeline, findings = recipe.train(training, start.pipeline(training))
    if writer:
        from keyspan.papers.generator.with_ranker import with_generator

        pipeline, findings["with_generator"] = with_generator(pipeline, writer, training)
    return start.trained(pipeline, findings, training)


def _of_a_thesaurus(
    vocabulary: PhraseList | None, method: str | None, base: Base, other_options: object
) -> StartingPoint:
    if vocabulary is None:
        raise OptionError(f"The thesaurus method ranks concepts. Give {option('vocabulary')}.")
    if (
        method not in (None, "thesaurus")
        or other_options
        or base not in (DEFAULT_MODEL, "none", None)
    ):
        raise OptionError(
            f"{option('vocabulary')} has its own method. Leave out {option('method')}, "
            f"{option('base')}, {option('generator')} and {option('cluster')}."
        )
    return StartingPoint("thesaurus")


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


def _has_keyphrases(document: Document) -> bool:
    return bool(document.keyphrases)


def _has_subjects(document: Document) -> bool:
    return bool(document.keyphrases or document.subjects)


def _without_labels(
    documents: Iterable[Document], has_labels: Callable[[Document], bool], labelled: list[Document]
) -> Iterator[Document]:
    """Yield the unlabelled documents, and add the others to `labelled`."""
    for document in documents:
        if has_labels(document):
            labelled.append(document)
        else:
            yield document


def _validation(
    documents: Iterable[Document], has_labels: Callable[[Document], bool]
) -> list[Document]:
    given = list(documents)
    labelled = list(filter(has_labels, given))
    if given and not labelled:
        raise InputError(
            "The validation documents have no keyphrases. Name their column with "
            f"{option('keyphrase_field')}."
        )
    return labelled
