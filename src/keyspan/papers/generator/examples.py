"""The training data: documents become examples, drawn afresh each epoch."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from keyspan.document import Document, Keyphrase, batches
from keyspan.errors import InputError, option, warn
from keyspan.papers.generator import objectives
from keyspan.papers.generator.codec import Codec
from keyspan.papers.generator.objectives import SEPARATOR, Example, Passage, Salient
from keyspan.text.analyser import Analyser
from keyspan.text.matching import locate
from keyspan.text.same_term import closed_form
from keyspan.training.base import Training
from keyspan.training.salient_spans import Finder, TfIdfSpans, ranker_spans

_RATES = ("span_rate", "word_rate", "mask_rate", "mean_length")
_OBJECTIVES: dict[str, Callable[..., Example]] = {
    "ssr": objectives.recover_spans,
    "ssp": objectives.predict_spans,
    "ti": objectives.fill_in,
    "tg": objectives.generate_title,
}


@dataclass
class ExampleMaker:
    """Without an `objective` in its options, the target is the documents' keyphrases."""

    codec: Codec
    analyser: Analyser
    options: Mapping[str, Any]
    find_spans: Finder | None = None
    _warned: bool = False

    @classmethod
    def of(cls, codec: Codec, training: Training, corpus: Iterable[Document]) -> Self:
        return cls(codec, training.analyser, training.options, _span_finder(training, corpus))

    def __call__(self, documents: Sequence[Document], random: Generator) -> list[Example]:
        return [
            example for batch in batches(documents) for example in self._examples(batch, random)
        ]

    def _examples(self, documents: Sequence[Document], random: Generator) -> list[Example]:
        passages = [self._passage(document) for document in documents]
        if "objective" not in self.options:
            return self._with_keyphrases(passages, documents)
        if self.find_spans:
            passages = _with_spans(passages, self.find_spans, self.analyser)
        rates = {name: self.options[name] for name in _RATES if name in self.options}
        objective = partial(_OBJECTIVES[self.options["objective"]], **rates)
        return [objective(passage, random) for passage in passages]

    def _passage(self, document: Document) -> Passage:
        passage, is_whole = self.codec.passage(document, self.codec.room)
        if not is_whole and not self._warned:
            self._warned = True
            warn(
                f"Training reads the first {self.codec.shape.source_tokens:,} tokens of a longer "
                f"document, such as {document.id!r}. To use the rest, split it into sections."
            )
        return passage

    def _with_keyphrases(
        self, passages: Sequence[Passage], documents: Sequence[Document]
    ) -> list[Example]:
        """Present phrases in order of first occurrence, then the absent ones."""
        labels = [list(map(self.codec.plain, document.keyphrases or ())) for document in documents]
        located = locate(self.analyser.tokens(list(map(_as_document, passages))), labels)
        examples = []
        for passage, own, present in zip(passages, labels, located, strict=True):
            distinct: dict[str, str] = {}
            for phrase in filter(None, (*present, *own)):
                distinct.setdefault(closed_form(phrase, self.analyser.language), phrase)
            examples.append(Example(passage.whole, objectives.joined(distinct.values())))
        return examples


def _span_finder(training: Training, corpus: Iterable[Document]) -> Finder | None:
    options, analyser = training.options, training.analyser
    if "spans" not in options:
        return None
    count = {} if options["span_count"] == "auto" else {"count": options["span_count"]}
    if options["spans"] == "ranker":
        return ranker_spans(analyser.language, **count)
    return TfIdfSpans.over(corpus, analyser, workers=training.workers, **count)


def usable(documents: Sequence[Document], objective: str | None) -> list[Document]:
    """The documents that can serve, or an error that says why they cannot."""
    kept = [document for document in documents if document.text.strip() or document.title.strip()]
    if objective is None:
        _check_labels(kept)
    if objective == "tg" and kept:
        titled = [document for document in kept if document.title.strip() and document.text.strip()]
        if not titled:
            raise InputError(
                "Title generation needs documents with both a title and a text, and there are "
                f"none. Name the titles' column with {option('title_field')}, or use "
                f"{option('objective', 'ssr')}."
            )
        if len(titled) < len(kept):
            warn(f"Left out for lack of a title or a text: {len(kept) - len(titled):,} documents.")
        return titled
    return kept


def _check_labels(documents: Sequence[Document]) -> None:
    for document in documents:
        for phrase in document.keyphrases or ():
            if SEPARATOR in phrase:
                raise InputError(
                    f"Document {document.id!r} has the keyphrase {phrase!r}, but '{SEPARATOR}' is "
                    "the generator's separator between phrases. Split the phrase, or reword it."
                )


def _with_spans(passages: Sequence[Passage], find: Finder, analyser: Analyser) -> list[Passage]:
    documents = list(map(_as_document, passages))
    tokens = analyser.tokens(documents)
    shift = (
        np.array([len(passage.lead) for passage in passages])[tokens.document] * ~tokens.in_title
    )
    places = np.stack([tokens.start + shift, tokens.end + shift], axis=1)[tokens.is_word]
    words = np.split(places, np.cumsum(tokens.lengths[:-1], dtype=int))
    return [
        replace(
            passage,
            words=list(map(tuple, own.tolist())),
            spans=[_salient(passage, span) for span in found],
        )
        for passage, own, found in zip(passages, words, find(documents), strict=True)
    ]


def _salient(passage: Passage, keyphrase: Keyphrase) -> Salient:
    shifts = {"title": 0, "text": len(passage.lead)}
    places = [
        (span.start + shifts[span.field], span.end + shifts[span.field]) for span in keyphrase.spans
    ]
    return Salient(keyphrase.phrase, places)


def _as_document(passage: Passage) -> Document:
    return Document(passage.text, title=passage.title)
