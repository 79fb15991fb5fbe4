"""How far to trust the trees and the encoder, and where to set the threshold."""

from keyspan.document import batches
from keyspan.pipeline.batch import SCORE
from keyspan.pipeline.encoder.scorer import ENCODER_SCORE, Encoder
from keyspan.pipeline.parts import Selector
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.linear import Linear
from keyspan.training.base import Report, Training
from keyspan.training.ranker import calibration
from keyspan.training.ranker.examples import VALID, Shard


def blended(
    ranker: Pipeline, encoder: Encoder, training: Training
) -> tuple[Linear, Selector, Report | None]:
    """The blend, its selector, and their scores. Without validation, both count alike."""
    training.announce("Blending")
    scoring, selector = ranker.passes[0]
    columns = (SCORE, ENCODER_SCORE)
    shards = [
        Shard.of(VALID, ranker.offered(batch)).through(
            (*scoring, encoder), (*columns, *selector.reads())
        )
        for batch in batches(training.valid)
    ]
    blend = calibration.fit_blend(shards, columns)
    if not any(shard.is_gold.any() for shard in shards):
        return blend, selector, None
    shards = [shard.through([blend]) for shard in shards]
    selector = calibration.fit_selector(shards)
    return blend, selector, calibration.held_out_scores(selector, shards, training)
