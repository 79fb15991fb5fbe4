"""In how many documents each term counts, as it would in a vocabulary."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from keyspan.arrays import Ints, distinct_pairs
from keyspan.document import Document, Term
from keyspan.pipeline.counting import stated
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser
from keyspan.text.matching import PhraseIndex, are_short_forms
from keyspan.text.term_text import TermText


def with_documents(
    terms: Sequence[Term], corpus: Iterable[Document], language: str, workers: Workers
) -> list[Term]:
    """Return the terms, each with the number of documents that mention it and do not deny it."""
    analyser = Analyser(language, splits_compounds=True)
    sure = [
        [term.term, *(form for form in term.variants if form not in term.guessed)] for term in terms
    ]
    forms = [form for own in sure for form in own]
    short_forms = [is_short for own in sure for is_short in are_short_forms(own)]
    find = partial(
        _terms_of_each,
        analyser=analyser,
        index=PhraseIndex(forms, analyser, short_forms=short_forms),
        term_of_form=np.repeat(np.arange(len(terms)), list(map(len, sure))),
    )
    counts = np.zeros(len(terms), int)
    for found in workers.results(find, corpus):
        counts += np.bincount(found, minlength=len(terms))
    return [
        replace(term, documents=count) for term, count in zip(terms, counts.tolist(), strict=True)
    ]


def _terms_of_each(
    documents: Sequence[Document], analyser: Analyser, index: PhraseIndex, term_of_form: Ints
) -> Ints:
    tokens = analyser.tokens(documents)
    mentions = index.find(TermText.of(tokens))
    mentions = mentions.where(stated(mentions, tokens))
    return distinct_pairs(tokens.document[mentions.start], term_of_form[mentions.number])[1]
