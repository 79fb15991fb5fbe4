"""What an earlier pass and a generator each make of a phrase."""

from collections.abc import Collection, Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import FeatureGroup, Features

_LEAST = 0.005  # also the probability of a phrase that the earlier pass does not list
_GENERATED = "whether the generator wrote it, and how surely"


class Agreement(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "earlier_log_odds": "",
        "generated": _GENERATED,
        "generated_score": _GENERATED,
        "only_generated": _GENERATED,
    }
    DTYPE = np.float64

    def reads(self) -> Collection[str]:
        return ("earlier_score", "generator_score")

    def describe(self, batch: Batch) -> Features:
        earlier, written = batch["earlier_score"], batch["generator_score"]
        listed, generated = np.nan_to_num(earlier).clip(_LEAST, 1 - _LEAST), ~np.isnan(written)
        return {
            "earlier_log_odds": np.log(listed / (1 - listed)),
            "generated": generated,
            "generated_score": np.nan_to_num(written),
            "only_generated": generated & np.isnan(earlier),
        }
