"""Adapting with no labels: what the model selects in some documents vouches for it in others."""

from collections.abc import Sequence
from dataclasses import replace

from keyspan.document import Document, batches
from keyspan.pipeline.features.label_rates import LabelRates
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import Pipeline
from keyspan.text.labels import phrase_pairs

_MOST_DOCUMENTS = 2000  # more would outweigh the true labels
_LEAST_SEEN = 3  # or a document would vouch for itself


def with_own_labels(model: Pipeline, documents: Sequence[Document]) -> list[Part]:
    """The model's parts, with its selected phrases counted as labels in its first label rates."""
    first_pass = replace(model, parts=model.passes[0].parts)
    step = -(-len(documents) // _MOST_DOCUMENTS)
    counted = []
    for batch in batches(document for index, document in enumerate(documents) if index % step == 0):
        found = first_pass.predict(batch, Limits("auto", 0))
        candidates = first_pass.candidates(batch)
        phrases = [[keyphrase.phrase for keyphrase in keyphrases] for keyphrases in found]
        counted.append(LabelRates.of(candidates, phrase_pairs(candidates, phrases)))
    own = LabelRates(LabelRates.merge(counted).table.pruned(_LEAST_SEEN))
    known = model.part(LabelRates)
    return [LabelRates.merge([known, own]) if part is known else part for part in model.parts]
