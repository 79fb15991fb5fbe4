"""A model: a method with what it has learned, ready to use or save."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from keyspan import evaluation, modelstore
from keyspan.document import Document, Keyphrase
from keyspan.errors import InputError, ModelError, OptionError
from keyspan.evaluation import candidates
from keyspan.evaluation.measures import Evaluation
from keyspan.methods import find_method
from keyspan.methods.base import Count, Limits, Method
from keyspan.methods.finishing import Finishing, Predict
from keyspan.methods.vocabulary import Vocabulary
from keyspan.modelstore import Manifest
from keyspan.parallel import Workers
from keyspan.readers import Source, as_documents
from keyspan.readers.phrase_lists import PhraseList, read_entries
from keyspan.text.checks import warning_of_language
from keyspan.text.language import language_code
from keyspan.text.words import normal_form

DEFAULT_MODEL = "author"


class Model:
    """Finds keyphrases. Get one from `keyspan.load` or `keyspan.train`."""

    def __init__(self, method: Method, manifest: Manifest) -> None:
        self._method = method
        self._manifest = manifest

    def __repr__(self) -> str:
        return f"<keyspan.Model method={self.method!r} language={self.language!r}>"

    @property
    def method(self) -> str:
        return self._manifest.method

    @property
    def language(self) -> str:
        return self._manifest.language

    @property
    def training(self) -> Mapping[str, Any]:
        """What the model learned from, and how it scored on documents that it had not seen."""
        return self._manifest.training

    def extract(
        self,
        text: str | Document,
        k: Count | None = None,
        absent: Count = "auto",
        *,
        exclude: PhraseList = (),
        vocabulary: PhraseList | None = None,
    ) -> list[Keyphrase]:
        """The keyphrases of one document: best first, present ones before absent ones."""
        if not isinstance(text, str | Document):
            raise InputError(
                f"extract takes one text, not a {type(text).__name__}. Use pipe for several."
            )
        return next(self.pipe([text], k, absent, exclude=exclude, vocabulary=vocabulary))[1]

    def pipe(
        self,
        documents: Source,
        k: Count | None = None,
        absent: Count = "auto",
        *,
        exclude: PhraseList = (),
        vocabulary: PhraseList | None = None,
        jobs: int = 1,
        cluster: str | None = None,
    ) -> Iterator[tuple[Document, list[Keyphrase]]]:
        """Each document with its keyphrases, in order, reading only a little ahead.

        Without `k` it gives ten present phrases, or every match of a `vocabulary`.
        """
        work = extractor(self, k, absent, exclude, vocabulary)
        checked = warning_of_language(as_documents(documents), self.language)
        results = Workers(jobs, cluster).map_batches(work, checked)
        return (pair for batch, found in results for pair in zip(batch, found, strict=True))

    def evaluate(
        self, documents: Source, protocol: str = "generation", *, jobs: int = 1
    ) -> Evaluation:
        """Score the model against the documents' keyphrases."""
        if protocol != "candidates":
            results = predict_for_scoring(self, documents, protocol, jobs)
            return evaluation.evaluate(results, protocol, language=self.language)
        work = partial(self._method.judge_candidates, language=self.language)
        labelled = evaluation.with_gold(as_documents(documents), lambda document: document)
        return candidates.evaluate(np.concatenate(list(Workers(jobs).results(work, labelled))))

    def save(self, folder: str | Path) -> None:
        """Write the model to a new folder, or over an earlier model."""
        modelstore.save(
            Path(folder), self._manifest, self._method.to_arrays(), self._method.files()
        )


def extractor(
    model: Model, k: Count | None, absent: Count, exclude: PhraseList, vocabulary: PhraseList | None
) -> Finishing:
    """What `pipe` does to each batch."""
    predict: Predict = model._method.predict
    if vocabulary is not None:
        predict = Vocabulary(read_entries(vocabulary), model.language).predict
    if k is None:
        k = Limits.present if vocabulary is None else "auto"
    unwanted = (form for entry in read_entries(exclude) for form in (entry.label, *entry.forms))
    excluded = frozenset(normal_form(form, model.language) for form in unwanted)
    return Finishing(predict, model.language, Limits(k, absent), excluded)


def predict_for_scoring(
    model: Model, documents: Source, protocol: str, jobs: int = 1
) -> Iterator[tuple[Document, list[Keyphrase]]]:
    """Enough phrases for the deepest cut. Only `generation` ranks absent ones by themselves."""
    return model.pipe(documents, 50, 20 if protocol == "generation" else "auto", jobs=jobs)


def load(
    model: str | Path | None = None,
    *,
    method: str | None = None,
    language: str | None = None,
    options: Mapping[str, object] | None = None,
) -> Model:
    """Open a model folder or a bundled model, or get a `method` that needs no training.

    `options` changes those that need no new training, such as a generator's `beams`.
    """
    if model is not None and method is not None:
        raise OptionError("A model has its own method. Give a model or a method, not both.")
    loaded = _default(method or "ranker") if model is None else _open(modelstore.locate(model))
    code = loaded.language if language is None else language_code(language)
    return Model(loaded._method.configured(options or {}), replace(loaded._manifest, language=code))


def extract(
    text: str | Document,
    k: Count = 10,
    *,
    method: str | None = None,
    language: str | None = None,
) -> list[Keyphrase]:
    """The keyphrases of one document, from the bundled `author` model or from `method`."""
    return load(method=method, language=language).extract(text, k)


def _open(folder: Path, method: str | None = None) -> Model:
    manifest, arrays, attached = modelstore.load(folder)
    if method not in (None, manifest.method):
        manifest = Manifest(method, manifest.language, {}, {}, find_method(method).FEATURES_VERSION)
    try:
        kind = find_method(manifest.method)
        language_code(manifest.language)
        modelstore.check_version(
            folder, "features", manifest.features_version, kind.FEATURES_VERSION
        )
        return Model(kind.from_arrays(arrays, attached), manifest)
    except (OptionError, KeyError, TypeError, AttributeError) as error:
        raise modelstore.damaged(folder, f"its manifest does not fit it ({error})") from error


@lru_cache
def _default(method: str) -> Model:
    if find_method(method).NEEDS_TRAINING:
        raise ModelError(
            f"The {method} method needs training. Run `keyspan train --method {method}` on "
            "labelled documents, and give the result with -m."
        )
    return _open(modelstore.bundled(DEFAULT_MODEL), method)
