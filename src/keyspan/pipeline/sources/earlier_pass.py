"""The phrases of the pass before, to be ranked again beside another source's."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from keyspan.options import SWITCH, Option
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.pipeline.sources.keyphrases import offer_of

DEPTH = Option(30, 1, 10_000)  # phrases of each kind, present and absent


@dataclass(frozen=True)
class EarlierPass(Source):
    """The best `depth`, with their scores.

    With `deeper` it gives as many as are wanted, with no scores, so that `k` changes none.
    """

    OPTIONS: ClassVar[Mapping[str, Option]] = {"depth": DEPTH, "deeper": SWITCH}
    COLUMNS: ClassVar[Mapping[str, str]] = {"earlier_score": ""}

    depth: int
    deeper: int = 0

    def offer(self, batch: Batch) -> Offer:
        limits = self.limits_needed(batch.limits if self.deeper else Limits(0, 0))
        lists = list(map(limits.applied, batch.selected))
        return offer_of(batch, lists, None if self.deeper else "earlier_score")

    def limits_needed(self, limits: Limits) -> Limits:
        counts = (limits.present, limits.absent)
        return Limits(*(self.depth if most == "auto" else max(self.depth, most) for most in counts))
