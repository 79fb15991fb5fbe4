"""Any row of a pool as a keyphrase, whichever source offered it."""

from dataclasses import replace

from keyspan.document import Keyphrase
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.selectors.present import spelled


def keyphrase_at(batch: Batch, row: int, score: float, selected: bool) -> Keyphrase:
    """As its source spells and places it, or else as the document does."""
    named, candidates = batch.pool.named(row), batch.candidates
    is_present = row < len(candidates)
    spans = (named and named.spans) or (candidates.spans(row) if is_present else ())
    if not named:
        document = batch.documents[candidates.document[row]]
        return batch.annotated(
            spelled(document, spans, score, selected, batch.tokens.language), row
        )
    found = replace(
        named, score=round(score, 4), present=is_present, selected=selected, spans=tuple(spans)
    )
    return found if batch.effects is None and not batch.types else batch.annotated(found, row)
