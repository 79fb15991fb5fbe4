"""A model: a pipeline with the record of how it was made, ready to use or save."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from keyspan.arrays import Ints
from keyspan.document import Document, Keyphrase
from keyspan.errors import InputError, ModelError, OptionError, option, warn
from keyspan.pipeline import modelstore, storage
from keyspan.pipeline.extraction import Extraction
from keyspan.pipeline.limits import Count
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.routing import ByLanguage, Routing
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.pipeline.steering import Steering
from keyspan.pipeline.storage import Provenance
from keyspan.readers import EmbeddedKeywords, OnError, PhraseList, Source, as_documents
from keyspan.readers.listed_gold import stripping_gold_lists
from keyspan.readers.reader import Reader
from keyspan.runtime.workers import Workers
from keyspan.text.checks import warning_of_language
from keyspan.text.detection import AUTO
from keyspan.text.lang import language_code
from keyspan.training import find_method
from keyspan.writers.notebook import Highlighted

if TYPE_CHECKING:
    from keyspan.evaluation.measures import Evaluation

_MODEL_OR_METHOD = "A model has its own method. Give a model or a method, not both."


class Model:
    """Finds keyphrases. Get one from `keyspan.load` or `keyspan.train`."""

    def __init__(
        self, pipeline: Pipeline, provenance: Provenance, routing: Routing | None = None
    ) -> None:
        self._pipeline = pipeline
        self._provenance = provenance
        self._routing = routing or _trained_routing(pipeline, provenance)

    def __repr__(self) -> str:
        return f"<keyspan.Model method={self.method!r} language={self.language!r}>"

    @property
    def method(self) -> str:
        """The method that made the model, such as `ranker`."""
        return self._provenance.method

    @property
    def language(self) -> str:
        """The two-letter code of the language in which it reads documents, or falls back on."""
        return self._pipeline.analyser.language

    @property
    def training(self) -> Mapping[str, Any]:
        """What the model learned from, and how it scored on documents that it had not seen."""
        return self._provenance.training

    def extract(
        self,
        text: str | Document,
        k: Count | None = None,
        absent: Count = "auto",
        *,
        title: str | None = None,
        exclude: PhraseList = (),
        vocabulary: PhraseList | None = None,
        longest: bool = False,
        explain: bool = False,
        min_words: int = 1,
        max_words: int | None = None,
        seeds: Collection[str] = (),
        language: str | None = None,
        options: Mapping[str, object] | None = None,
        embedded_keywords: EmbeddedKeywords | None = None,
    ) -> list[Keyphrase]:
        """Find the keyphrases of one document.

        Args:
            text: A string, or a `Document`.
            k: The most present phrases to give, or "auto" for the selected ones. By default ten,
                or every match of a `vocabulary`. A thesaurus's model counts absent ones too.
            absent: Likewise, for phrases that the text does not hold.
            title: The text's title.
            exclude: Phrases never to give, the path of a file of them, or a list of `Path`s.
            vocabulary: Terms, given in the same ways or as dicts of "phrase", "variants" and
                "type". Only their matches are given.
            longest: Whether to leave out the matches that a longer one overlaps.
            explain: Whether to fill each phrase's `why` with the features that moved its score.
            min_words, max_words: Limits on a phrase's length.
            seeds: Words or phrases. A phrase that holds one gets seven times the odds.
            language, options: As for `load`, for this call alone.
            embedded_keywords: As for `read`.

        Returns:
            The keyphrases, best first, present ones before absent ones. A notebook shows them
            marked in the text.

        Raises:
            InputError: `text` is not one text, or a list of phrases cannot be read.
            OptionError: `k` or `absent` is neither a count nor "auto".

        Example:
            >>> model = keyspan.load()
            >>> [one.label for one in model.extract("Both pumps leak.", vocabulary=["pump"])]
            ['pump']
            >>> [best] = model.extract("Replace the hydraulic pump.", k=1, explain=True)
            >>> best.phrase, best.why[0].effect > 0
            ('hydraulic pump', True)
        """
        if not isinstance(text, str | Document):
            raise InputError(
                f"extract takes one text, not a {type(text).__name__}. Use pipe for several."
            )
        if title is not None:
            if not isinstance(title, str):
                raise InputError(f"{option('title')} is a {type(title).__name__}. Give a text.")
            text = replace(Document(text) if isinstance(text, str) else text, title=title)
        found = self.pipe(
            [text],
            k,
            absent,
            exclude=exclude,
            vocabulary=vocabulary,
            longest=longest,
            explain=explain,
            min_words=min_words,
            max_words=max_words,
            seeds=seeds,
            language=language,
            options=options,
            embedded_keywords=embedded_keywords,
        )
        return Highlighted(*next(found))

    def pipe(
        self,
        documents: Source,
        k: Count | None = None,
        absent: Count = "auto",
        *,
        exclude: PhraseList = (),
        vocabulary: PhraseList | None = None,
        longest: bool = False,
        explain: bool = False,
        min_words: int = 1,
        max_words: int | None = None,
        seeds: Collection[str] = (),
        language: str | None = None,
        options: Mapping[str, object] | None = None,
        text_field: str | Sequence[str] = (),
        title_field: str | None = None,
        id_field: str | None = None,
        keyphrase_field: str | None = None,
        embedded_keywords: EmbeddedKeywords | None = None,
        on_error: OnError | None = None,
        jobs: int = 1,
        cluster: str | None = None,
    ) -> Iterator[tuple[Document, list[Keyphrase]]]:
        """Find the keyphrases of many documents, reading only a little ahead.

        Args:
            documents: Strings, dicts or `Document`s, or a pandas or Polars frame.
            k, absent, exclude, vocabulary, longest, explain: As for `extract`.
            min_words, max_words, seeds, language, options: Likewise.
            text_field, title_field, id_field, keyphrase_field: As for `read`.
            embedded_keywords, on_error: Likewise.
            jobs: Processes to use on this machine.
            cluster: The address of a Dask scheduler, whose workers are to do the work.

        Returns:
            Each document with its keyphrases, in order.

        Raises:
            InputError: A document or a list of phrases cannot be read.
            OptionError: An argument has a value that is not allowed.
            KeyspanError: A worker died, or the cluster cannot be reached.

        Example:
            >>> notes = ["Replace the hydraulic pump.", "Check the drive belt."]
            >>> [(one.id, found[0].phrase) for one, found in keyspan.load().pipe(notes)]
            [('1', 'hydraulic pump'), ('2', 'drive belt')]
        """
        steering = Steering.of(min_words, max_words, seeds)
        extraction = Extraction(k, absent, exclude, vocabulary, longest, explain, steering)
        work = extraction.extractor(self._routing.choosing(language, options))
        reader = Reader.of(
            text_field, title_field, id_field, keyphrase_field, embedded_keywords, on_error
        )
        checked = warning_of_language(as_documents(documents, reader), work.routing.language)
        results = Workers(jobs, cluster).map_batches(work, checked)
        return (pair for batch, found in results for pair in zip(batch, found, strict=True))

    def evaluate(
        self, documents: Source, protocol: str | None = None, *, jobs: int = 1
    ) -> "Evaluation":
        """Score the model against the documents' own keyphrases.

        Args:
            documents: As for `pipe`. Those without keyphrases are left out, with a warning.
            protocol: "generation", "extraction", "maui", "subjects" or "candidates". By default
                the first, or "subjects" for a model that was trained with a vocabulary.
            jobs: Processes to use.

        Returns:
            The protocol's scores, in percent, and the number of documents.

        Raises:
            InputError: No document has keyphrases.
            OptionError: The protocol is unknown.

        Example:
            >>> labelled = [{"text": "Check the drive belt.", "keyphrases": ["drive belt"]}]
            >>> keyspan.load().evaluate(labelled, "extraction").scores["recall@5"]
            100.0
        """
        from keyspan import evaluation
        from keyspan.evaluation import candidates

        protocol = protocol or ("subjects" if gives_subjects(self) else "generation")
        if protocol != "candidates":
            results = predict_for_scoring(self, documents, protocol, jobs)
            return evaluation.evaluate(results, protocol, language=reading_language(self))
        if gives_subjects(self):
            raise OptionError(
                "The candidates protocol scores phrases, and this model gives a thesaurus's "
                f"concepts. Give {option('protocol')} subjects."
            )
        stripped = stripping_gold_lists(as_documents(documents))
        labelled = evaluation.with_gold(stripped, lambda document: document)
        counts = Workers(jobs).results(partial(_candidate_counts, self._routing), labelled)
        return candidates.evaluate(np.concatenate(list(counts)))

    def save(self, folder: str | Path) -> None:
        """Write the model. If that fails, an earlier model in the folder stays whole.

        Args:
            folder: A new or empty folder, or one that holds a model.

        Raises:
            ModelError: The folder holds something else.

        Example:
            >>> keyspan.load(method="textrank").save("my-model")
            >>> keyspan.load("my-model").method
            'textrank'
        """
        storage.save(Path(folder), self._pipeline, self._provenance)
        if self.training.get("bank_phrases"):
            warn(
                f"The model in {folder} holds {self.training['bank_phrases']:,} phrases of your "
                "corpus as plain text, which AutoKeyGen needs. Share it as you would the corpus."
            )


def gives_subjects(model: Model) -> bool:
    return isinstance(model._pipeline.parts[-1], Ranked)


def extractor(model: Model, extraction: Extraction) -> ByLanguage:
    """Return what `pipe` does to each batch."""
    return extraction.extractor(model._routing)


def reading_language(model: Model) -> str:
    """Return the model's own language, or AUTO if it reads every document in that one's."""
    return AUTO if model._routing.detects else model.language


def _trained_routing(pipeline: Pipeline, provenance: Provenance) -> Routing:
    # The other methods stay as their papers describe them, and a thesaurus has its own labels.
    return Routing(pipeline, hands_over=provenance.method in ("ranker", "encoder"))


def _candidate_counts(routing: Routing, documents: Sequence[Document]) -> Ints:
    return np.concatenate(
        [
            routing.pipeline(language).candidate_counts([documents[index] for index in indexes])
            for language, indexes in routing.groups(documents).items()
        ]
    )


def predict_for_scoring(
    model: Model, documents: Source, protocol: str, jobs: int = 1
) -> Iterator[tuple[Document, list[Keyphrase]]]:
    """Enough phrases for the deepest cut. Only `generation` ranks absent ones by themselves."""
    documents = stripping_gold_lists(as_documents(documents))
    if gives_subjects(model):
        return model.pipe(documents, 50 if protocol != "subjects" else 10, jobs=jobs)
    return model.pipe(documents, 50, 20 if protocol == "generation" else "auto", jobs=jobs)


def load(
    model: str | Path | None = None,
    *,
    method: str | None = None,
    language: str | None = None,
    options: Mapping[str, object] | None = None,
) -> Model:
    """Open a model.

    Args:
        model: A folder written by `Model.save`, or a bundled model: "author" (the default),
            "accurate", "indexer" or "notes".
        method: In place of a model, a method that needs no training, such as "tfidf".
        language: The language of the documents, or "auto" to detect each one's. By default "auto"
            for a bundled model, and a trained model's own.
        options: New values for the options that need no training, such as a generator's `beams`.

    Returns:
        The model, with the parts that its manifest names.

    Raises:
        ModelError: The model is missing or damaged, or needs a newer keyspan.
        OptionError: The method, the language or an option is unknown.

    Example:
        >>> keyspan.load("indexer")
        <keyspan.Model method='ranker' language='en'>
    """
    if model is not None and method is not None:
        raise OptionError(_MODEL_OR_METHOD)
    folder = modelstore.locate(model) if model is not None else None
    is_bundled = model in modelstore.BUNDLED and folder == modelstore.bundled(str(model))
    if folder is None or is_bundled:
        name = str(model or storage.DEFAULT_MODEL)
        code = "en" if language in (None, AUTO) else language_code(str(language))
        pipeline, provenance = _bundled(name, method, code)
        routing = Routing(pipeline, partial(_bundled_pipeline, name, method))
    else:
        pipeline, provenance = storage.load(folder)
        routing = _trained_routing(pipeline, provenance)
    routing = routing.choosing(language, options)
    return Model(routing.usual, provenance, routing)


def extract(
    text: str | Document,
    k: Count | None = None,
    absent: Count = "auto",
    *,
    title: str | None = None,
    model: Model | str | Path | None = None,
    method: str | None = None,
    exclude: PhraseList = (),
    vocabulary: PhraseList | None = None,
    longest: bool = False,
    explain: bool = False,
    min_words: int = 1,
    max_words: int | None = None,
    seeds: Collection[str] = (),
    language: str | None = None,
    options: Mapping[str, object] | None = None,
    embedded_keywords: EmbeddedKeywords | None = None,
) -> list[Keyphrase]:
    """Find the keyphrases of one document, by default with the bundled `author` model.

    Args:
        text, k, absent, title, exclude, vocabulary, longest, explain: As for `Model.extract`.
        min_words, max_words, seeds, embedded_keywords: Likewise.
        model, method, language, options: As for `load`. `model` may also be a `Model`.

    Returns:
        The keyphrases, best first.

    Raises:
        InputError: `text` is not one text, or a list of phrases cannot be read.
        ModelError: The model cannot be opened, or the method needs training.
        OptionError: An argument has a value that is not allowed.

    Example:
        >>> [best] = keyspan.extract("Replace the hydraulic pump.", k=1)
        >>> best.phrase, best.spans
        ('hydraulic pump', (Span(field='text', start=12, end=26, page=None),))
    """
    if not isinstance(model, Model):
        model = load(model, method=method)
    elif method is not None:
        raise OptionError(_MODEL_OR_METHOD)
    return model.extract(
        text,
        k,
        absent,
        title=title,
        exclude=exclude,
        vocabulary=vocabulary,
        longest=longest,
        explain=explain,
        min_words=min_words,
        max_words=max_words,
        seeds=seeds,
        language=language,
        options=options,
        embedded_keywords=embedded_keywords,
    )


def _bundled(name: str, method: str | None, language: str) -> tuple[Pipeline, Provenance]:
    return _untrained(method, language) if method else storage.load_bundled(name, language)


def _bundled_pipeline(name: str, method: str | None, language: str) -> Pipeline:
    return _bundled(name, method, language)[0]


@cache
def _untrained(name: str, language: str) -> tuple[Pipeline, Provenance]:
    method = find_method(name)
    if method.NEEDS_TRAINING:
        raise ModelError(
            f"The {name} method needs training. Train a model with {option('method')} on labelled "
            f"documents, and give it as {option('model')}."
        )
    default, provenance = storage.load_bundled(storage.DEFAULT_MODEL, language)
    return method.untrained(default), provenance if name == provenance.method else Provenance(name)
