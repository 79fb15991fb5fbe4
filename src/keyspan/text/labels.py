"""Which candidates are a document's own keyphrases."""

from collections.abc import Sequence

import numpy as np

from keyspan.arrays import Ints, Keys, is_among
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.spacing import respaced_keys


def phrase_pairs(candidates: Candidates, phrases: Sequence[Sequence[str]]) -> tuple[Ints, Keys]:
    """The document and the key of every phrase, given a list of phrases for each document.

    A phrase that its document only spaces otherwise takes the key that it has there.
    """
    analyser = Analyser(candidates.tokens.language)
    listed = [phrase for own in phrases for phrase in own]
    documents = np.repeat(np.arange(len(phrases)), [len(own) for own in phrases])
    keys = analyser.keys(listed)
    found = pair_with_document(candidates.document, candidates.key)
    missed = np.flatnonzero(~is_among(pair_with_document(documents, keys), found))
    respaced = [respaced_keys(listed[index], analyser.language) for index in missed]
    owner = np.repeat(missed, [len(own) for own in respaced])
    others = np.array([key for own in respaced for key in own], np.uint64)
    in_text = is_among(pair_with_document(documents[owner], others), found)
    keys[owner[in_text]] = others[in_text]
    return documents, keys


def gold_pairs(candidates: Candidates) -> tuple[Ints, Keys]:
    return phrase_pairs(
        candidates, [document.keyphrases or () for document in candidates.tokens.documents]
    )
