"""How far titles and salient spans overlap with the present keyphrases (Table 4 of Wu et al.)."""

from collections.abc import Iterable, Sequence

import numpy as np

from keyspan.document import Document, batches
from keyspan.evaluation.measures import ratio
from keyspan.evaluation.stems import Stems, stems, words_only
from keyspan.training.salient_spans import Finder

_MEASURES = ("phrase_recall", "word_recall", "word_precision")


def overlaps(
    documents: Iterable[Document], find: Finder, language: str
) -> dict[str, dict[str, float]]:
    """The three measures, each from its counts over all documents, for titles and for spans."""
    titles, spans = np.zeros((2, 3)), np.zeros((2, 3))
    for batch in batches(documents):
        for document, found in zip(batch, find(batch), strict=True):
            title, text = stems(document.title, language), stems(document.text, language)
            gold = {stems(phrase, language) for phrase in document.keyphrases or ()} - {()}
            present = {phrase for phrase in gold if _holds(title, phrase) or _holds(text, phrase)}
            salient = {stems(keyphrase.phrase, language) for keyphrase in found}
            in_title = {phrase for phrase in present if _holds(title, phrase)}
            titles += _counts(gold, present, in_title, [title])
            spans += _counts(gold, present, present & salient, salient)
    return {
        name: dict(zip(_MEASURES, ratio(*counts).round(3).tolist(), strict=True))
        for name, counts in (("titles", titles), ("spans", spans))
    }


def _counts(
    gold: set[Stems], present: set[Stems], found: set[Stems], given: Iterable[Stems]
) -> list[list[int]]:
    """What is right, and out of how many. For precision, absent keyphrases count too."""
    wanted, offered = _words(present), _words(given)
    right = [len(found), len(wanted & offered), len(_words(gold) & offered)]
    return [right, [len(present), len(wanted), len(offered)]]


def _words(phrases: Iterable[Stems]) -> set[str]:
    return {word for phrase in phrases for word in words_only(phrase)}


def _holds(whole: Sequence[str], part: Stems) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "
