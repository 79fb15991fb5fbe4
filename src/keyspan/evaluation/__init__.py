"""Scoring predictions against gold keyphrases, with one module for each protocol."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.errors import InputError, OptionError, option, warn
from keyspan.evaluation import extraction, generation, maui, subjects
from keyspan.evaluation.measures import Evaluation, summarise
from keyspan.readers.listed_gold import gold_lists, report_stripped, without_gold_lists
from keyspan.text.detection import AUTO, language_of
from keyspan.text.lang import language_code

Item = TypeVar("Item")

_SCORERS = {"generation": generation, "extraction": extraction, "maui": maui, "subjects": subjects}
PROTOCOLS = (*_SCORERS, "candidates")
_MOST_COPIED = 0.01  # of the documents: so few cannot move a score by a point


def evaluate(
    results: Iterable[tuple[Document, Sequence[Keyphrase | str]]],
    protocol: str = "generation",
    *,
    language: str = "en",
) -> Evaluation:
    """Score any tool's predictions against gold keyphrases.

    Args:
        results: Pairs of a labelled document and its phrases, best first, as `Model.pipe` gives
            them. A phrase may be a plain string.
        protocol: "generation", "extraction", "maui" or "subjects".
        language: The language whose stemmer compares phrases, or "auto" for each document's.

    Returns:
        The protocol's scores, in percent, and the number of documents.

    Raises:
        InputError: No document has keyphrases, or the predictions were read off a list of them.
        OptionError: The protocol or the language is unknown.

    Example:
        >>> document = keyspan.Document("Check the drive belt.", keyphrases=("drive belt",))
        >>> keyspan.evaluate([(document, ["drive belts", "check"])]).scores["present_f1@M"]
        66.67
    """
    _check(protocol)
    if protocol not in _SCORERS:
        raise OptionError(
            "The candidates protocol needs one model, as predictions lack the rejected "
            "candidates. "
            f"Give the {option('model')}, or call its evaluate."
        )
    scorer, code = _SCORERS[protocol], None if language == AUTO else language_code(language)
    rows, stripped_ids, copied_ids = [], [], []
    for document, predicted in with_gold(results, lambda pair: pair[0], protocol == "subjects"):
        guesses = [
            Keyphrase(guess, 1.0) if isinstance(guess, str) else guess for guess in predicted
        ]
        stripped = without_gold_lists(document)
        if stripped is not document:
            if _were_read_off_a_list(document, guesses):
                copied_ids.append(document.id)
            stripped_ids.append(document.id)
        rows.append(scorer.count(stripped, guesses, code or language_of(document)))
    if len(copied_ids) > _MOST_COPIED * len(rows):
        raise InputError(
            f"Document {copied_ids[0]!r} lists its gold keyphrases in its text, and the "
            f"predictions were read off that list. Predict again with "
            f"{option('embedded_keywords', 'strip')}, or read the gold with "
            f"{option('embedded_keywords', 'keep')} to allow it."
        )
    report_stripped(stripped_ids)
    return summarise(protocol, np.array(rows, float), scorer.measure)


def measures_of(protocol: str) -> list[str]:
    _check(protocol)
    scorer = _SCORERS.get(protocol, maui)  # which has the same three as candidates
    return list(scorer.measure(np.array(scorer.count(Document(""), [], "en"))))


def with_gold(
    items: Iterable[Item], document_of: Callable[[Item], Document], by_uri: bool = False
) -> Iterator[Item]:
    """The items that can be scored, with a warning of any left out."""
    found, unlabelled = False, []
    for item in items:
        document = document_of(item)
        if document.keyphrases is None and not (by_uri and document.subjects):
            unlabelled.append(document.id)
        else:
            found = True
            yield item
    if not found:
        raise InputError(
            "No document has gold keyphrases to score against. Name their column with "
            f"{option('keyphrase_field')}, or take them from the text with "
            f"{option('embedded_keywords', 'label')}."
        )
    if unlabelled:
        warn(
            f"Left out of the score, for lack of gold keyphrases: {len(unlabelled):,} of the "
            f"documents, such as {unlabelled[0]!r}."
        )


def _were_read_off_a_list(document: Document, guesses: Sequence[Keyphrase]) -> bool:
    """Stripping comes too late for predictions that were made with the list in sight."""
    lists = {"title": gold_lists(document, "title"), "text": gold_lists(document, "text")}
    spans = (span for guess in guesses for span in guess.spans)
    return any(start <= span.start < end for span in spans for start, end in lists[span.field])


def _check(protocol: str) -> None:
    if protocol not in PROTOCOLS:
        raise OptionError(f"Unknown protocol {protocol!r}. Choose one of: {', '.join(PROTOCOLS)}.")
