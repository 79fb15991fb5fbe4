"""The paper's feature table: a row for each noun phrase of each document."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.corpus.tally import add_up
from keyspan.document import Document, Span
from keyspan.papers.toolkit.noun_phrases import check_language, is_parsing_once, noun_phrases
from keyspan.papers.toolkit.statistics import NAMES, NounPhraseCounts
from keyspan.runtime.workers import ALONE, Workers
from keyspan.text.analyser import Analyser
from keyspan.writers import feature_table

_ARTICLE = re.compile(r"^(?:[Tt]he|an?) ")


@dataclass(frozen=True)
class Rows:
    """The rows of one document."""

    document: Document
    phrases: Sequence[str]
    statistics: Floats  # shape (phrases, NAMES)
    is_gold: Bools


def frequencies(mentions: Mapping[str, Sequence[Span]]) -> dict[str, int]:
    return {phrase: len(spans) for phrase, spans in mentions.items()}


def tabulate(
    documents: Iterable[Document],
    pooled: Iterable[Document],
    counts: NounPhraseCounts | None = None,
    workers: Workers = ALONE,
    proper_nouns: bool = True,
) -> tuple[NounPhraseCounts, list[Rows]]:
    """The rows of `documents`, by the given counts, or else by those of them and of `pooled`."""
    parsed = []
    for document in documents:
        mentions = noun_phrases(document, proper_nouns)
        parsed.append((document, frequencies(mentions), _is_gold(document, mentions)))
    if counts is None:
        # Workers could not keep their parses for later.
        further = (ALONE if is_parsing_once() else workers).results(_count, pooled)
        counts = add_up(further, NounPhraseCounts.of([found for _, found, _ in parsed]))
    return counts, [
        Rows(document, list(found), counts.statistics(found), is_gold)
        for document, found, is_gold in parsed
    ]


def _is_gold(document: Document, mentions: Mapping[str, Sequence[Span]]) -> Bools:
    """By stems, as a label has no sentence around it for the tagger to go by."""
    is_gold = np.zeros(len(mentions), bool)
    if document.keyphrases and mentions:
        spellings = [
            (row, spelling)
            for row, (form, spans) in enumerate(mentions.items())
            for spelling in {
                form,
                *(getattr(document, span.field)[span.start : span.end] for span in spans),
            }
        ]
        keys = Analyser("en").keys
        gold = keys([_ARTICLE.sub("", phrase) for phrase in document.keyphrases])
        matches = np.isin(keys([spelling for _, spelling in spellings]), gold)
        is_gold[np.array([row for row, _ in spellings])[matches]] = True
    return is_gold


def _count(documents: Sequence[Document]) -> NounPhraseCounts:
    return NounPhraseCounts.of([frequencies(noun_phrases(document)) for document in documents])


def export(
    documents: Iterable[Document], pooled: Iterable[Document], output: Path, language: str
) -> None:
    check_language(language)
    feature_table.check_name(output)
    lines = (
        (rows.document.id, phrase, values, None if rows.document.keyphrases is None else gold)
        for rows in tabulate(documents, pooled)[1]
        for phrase, values, gold in zip(
            rows.phrases, rows.statistics.tolist(), rows.is_gold.tolist(), strict=True
        )
    )
    feature_table.write(lines, NAMES, output)
