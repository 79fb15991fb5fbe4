"""Scoring predictions against gold keyphrases, with one module for each protocol."""

from collections.abc import Iterable, Sequence

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.errors import InputError, OptionError, warn
from keyspan.evaluation import extraction, generation
from keyspan.evaluation.measures import Evaluation, summarise
from keyspan.readers.embedded import Leaks
from keyspan.text.language import language_code

PROTOCOLS = {"generation": generation, "extraction": extraction}


def evaluate(
    results: Iterable[tuple[Document, Sequence[Keyphrase | str]]],
    protocol: str = "generation",
    *,
    language: str = "en",
) -> Evaluation:
    """Score pairs of a labelled document and its predictions, best first, as `pipe` gives them."""
    if protocol not in PROTOCOLS:
        raise OptionError(f"Unknown protocol {protocol!r}. Choose one of: {', '.join(PROTOCOLS)}.")
    scorer, language = PROTOCOLS[protocol], language_code(language)
    rows, unlabelled, leaks = [], [], Leaks()
    for document, predicted in results:
        if document.keyphrases is None:
            unlabelled.append(document.id)
            continue
        leaks.check(document)
        guesses = [Keyphrase(one, 1.0) if isinstance(one, str) else one for one in predicted]
        rows.append(scorer.count(document, guesses, language))
    if not rows:
        raise InputError(
            "No document has gold keyphrases to score against. Name their column with "
            "--keyphrase-field, or take them from the text with --embedded-keywords label."
        )
    if unlabelled:
        warn(
            f"Left out of the score, for lack of gold keyphrases: {len(unlabelled):,} of the "
            f"documents, such as {unlabelled[0]!r}."
        )
    leaks.report()
    return summarise(protocol, np.array(rows, float), scorer.measure)
