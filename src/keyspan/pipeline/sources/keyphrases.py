"""Finished keyphrases, such as a generator's, as an offer."""

from collections.abc import Sequence

import numpy as np

from keyspan.document import Keyphrase
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.pool import Offer
from keyspan.text.analyser import Analyser
from keyspan.text.same_term import closed_form


def offer_of(batch: Batch, lists: Sequence[Sequence[Keyphrase]], column: str | None) -> Offer:
    """`lists` has each document's phrases. Their scores become `column`."""
    tokens, analyser = batch.tokens, Analyser(batch.tokens.language)
    known = {pair: key for offer in batch.pool.offers for pair, key in offer.closed_keys.items()}
    items = []
    for document, own in enumerate(lists):
        for keyphrase, key in zip(
            own, analyser.keys([keyphrase.phrase for keyphrase in own]).tolist(), strict=True
        ):
            key = known.setdefault((document, closed_form(keyphrase.phrase, tokens.language)), key)
            places = [
                (2 * document + (span.field == "text"), span.start, span.end)
                for span in keyphrase.spans
            ]
            items += [(keyphrase, key, place) for place in places or [(2 * document, 0, 0)]]
    field, start, end = np.array([place for _, _, place in items], int).reshape(-1, 3).T
    offsets = (tokens.field << 32) + tokens.start
    return Offer(
        field >> 1,
        np.array([key for _, key, _ in items], np.uint64),
        np.searchsorted(offsets, (field << 32) + start),
        np.searchsorted(offsets, (field << 32) + end),
        lambda item: items[item][0],
        {column: np.array([keyphrase.score for keyphrase, _, _ in items])} if column else {},
        known,
    )
