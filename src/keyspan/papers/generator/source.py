"""A generator's phrases as candidates for another model's scorer."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from keyspan.arrays import Array, Arrays
from keyspan.options import Option
from keyspan.papers.generator.model import GeneratorModel
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.pipeline.sources import keyphrases
from keyspan.pipeline.sources.earlier_pass import DEPTH


@dataclass(frozen=True)
class GeneratorSource(Source):
    OPTIONS: ClassVar[Mapping[str, Option]] = {**GeneratorModel.OPTIONS, "depth": DEPTH}
    COLUMNS: ClassVar[Mapping[str, str]] = {"generator_score": ""}

    model: GeneratorModel
    depth: int

    def offer(self, batch: Batch) -> Offer:
        return self.offer_of(batch, self.phrases(batch))

    def phrases(self, batch: Batch) -> Lists:
        return self.model.select(Batch(batch.pool, Limits(self.depth, self.depth)))

    def offer_of(self, batch: Batch, phrases: Lists) -> Offer:
        return keyphrases.offer_of(batch, phrases, *self.COLUMNS)

    def configured(self, options: Mapping[str, object]) -> Self:
        return replace(self, model=self.model.configured(options))

    def options(self) -> dict[str, Any]:
        return self.model.options() | {"depth": self.depth}

    def to_arrays(self) -> dict[str, Array]:
        return self.model.to_arrays()

    def files(self) -> Attached:
        return self.model.files()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(GeneratorModel.restore(options, arrays, attached), options["depth"])
