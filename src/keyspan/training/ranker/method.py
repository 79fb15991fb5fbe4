"""The ranker's passes: present phrases, absent ones, and a generator's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from keyspan.errors import option, warn
from keyspan.options import SEED, Option
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.pooled import Pooled
from keyspan.training.base import Method, Report, Training


class Ranker(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "trees": Option(400, 1, 5000),
        "learning_rate": Option("auto", 0.001, 1.0, words=("auto",)),
        "min_count": Option(2, 1, 1000),
        "absent": Option(1, 0, 1),
        "seed": SEED,
    }

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        # Only training needs LightGBM, which is slow to import.
        from keyspan.training.ranker.training import train_ranker

        if base and isinstance(base.parts[-1], Pooled):  # its weights suit the old scores only
            base = replace(base, parts=base.parts[: -len(base.passes[-1].parts)])
            if not training.generator:
                warn(
                    "The new model leaves out the generator of the one that it starts from. To "
                    f"keep using it, give {option('generator')} and {option('valid')} again."
                )
        return train_ranker(training, base)
