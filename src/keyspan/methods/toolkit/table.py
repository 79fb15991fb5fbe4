"""The paper's feature table: a row for each noun phrase of each document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.corpus.tally import add_up
from keyspan.document import Document, Span
from keyspan.methods.toolkit.statistics import NAMES, NounPhraseCounts
from keyspan.parallel import ALONE, Workers
from keyspan.text.noun_phrases import check_language, is_parsing_once, normalise, noun_phrases
from keyspan.writers import feature_table


@dataclass(frozen=True)
class Rows:
    """The rows of one document."""

    document: Document
    phrases: Sequence[str]
    statistics: Floats  # shape (phrases, NAMES)

    @cached_property
    def is_gold(self) -> Bools:
        gold = set(map(normalise, self.document.keyphrases or ()))
        return np.array([phrase in gold for phrase in self.phrases], bool)


def frequencies(mentions: Mapping[str, Sequence[Span]]) -> dict[str, int]:
    return {phrase: len(spans) for phrase, spans in mentions.items()}


def tabulate(
    documents: Iterable[Document],
    pooled: Iterable[Document],
    counts: NounPhraseCounts | None = None,
    workers: Workers = ALONE,
) -> tuple[NounPhraseCounts, list[Rows]]:
    """The rows of `documents`, by the given counts, or else by those of them and of `pooled`."""
    parsed = [(document, frequencies(noun_phrases(document))) for document in documents]
    if counts is None:
        # Workers could not keep their parses for later.
        further = (ALONE if is_parsing_once() else workers).results(_count, pooled)
        counts = add_up(further, NounPhraseCounts.of([found for _, found in parsed]))
    return counts, [Rows(one, list(found), counts.statistics(found)) for one, found in parsed]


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
