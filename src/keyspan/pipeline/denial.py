"""Denials, with what the `notes` model says of the thing that is denied."""

import numpy as np

from keyspan.arrays import Bools, Ints
from keyspan.corpus.table import short_keys
from keyspan.pipeline import storage
from keyspan.pipeline.phrase_types import PhraseTypes
from keyspan.text import negation
from keyspan.text.candidates import Candidates
from keyspan.text.tokens import Tokens

_LAST_STEM = 2  # its number among the cues of `phrase_types`


def denials(tokens: Tokens) -> Ints:
    """Return each token's `Denial` flags."""
    return negation.denials(tokens, _are_items)


def _are_items(tokens: Tokens, heads: Ints) -> Bools:
    """A word that the model never met, such as "fever", is not taken for an item."""
    notes = storage.load_bundled("notes")[0]
    if tokens.language != notes.analyser.language:
        return np.zeros(len(heads), bool)
    model, places = notes.part(PhraseTypes), np.unique(heads)
    # Each head is a candidate of its own, whatever its word.
    words = Candidates(tokens, places, places + 1, places.astype(np.uint64) << np.uint64(16))
    words.key = tokens.key[words.head]
    is_item = model.names[model.log_odds(words).argmax(axis=0)] == "item"
    is_known = model.weights[short_keys(tokens.key[words.tail], _LAST_STEM)].any(axis=0)
    return (is_item & is_known)[np.searchsorted(places, heads)]
