"""A trained generator, which writes a document's keyphrases."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays
from keyspan.document import Document, Reason
from keyspan.errors import ModelError, option, require, warn
from keyspan.options import Option, check_options
from keyspan.papers.generator import phrases
from keyspan.papers.generator.codec import Codec, Ids, Shape
from keyspan.papers.generator.engines import Decoding, Engine, engine_for
from keyspan.papers.generator.options import DECODING
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import WholeMethod

_SURENESS = "how surely the generator wrote it"


@dataclass(frozen=True)
class GeneratorModel(WholeMethod):
    OPTIONS: ClassVar[Mapping[str, Option]] = DECODING

    attached: Attached
    shape: Shape
    decoding: Decoding
    objective: str  # what it learned last, if that was not keyphrases

    def configured(self, options: Mapping[str, object]) -> Self:
        chosen = check_options(DECODING, {**asdict(self.decoding), **options}, "Decoding")
        return replace(self, decoding=Decoding(**chosen))

    def select(self, batch: Batch) -> Lists:
        if self.objective not in ("", "ssp"):
            raise ModelError(
                f"This model is only pre-trained ({self.objective}), and writes no keyphrases "
                f"yet. Train on labelled documents, and give it as {option('base')}."
            )
        windows = [self._windows(document) for document in batch.documents]
        outputs = iter(self._engine([source for own in windows for source in own]))
        in_order = self.objective == "ssp"
        generated = []
        for own in windows:
            found = [
                [phrases.read_phrases(beam, self._codec, in_order) for beam in beams]
                for beams in islice(outputs, len(own))
            ]
            generated.append(phrases.pooled(found, batch.tokens.language))
        lists = phrases.placed(batch.tokens, generated, batch.limits)
        if batch.effects is None:
            return lists
        return [
            [replace(keyphrase, why=(Reason(_SURENESS, keyphrase.score),)) for keyphrase in own]
            for own in lists
        ]

    def _windows(self, document: Document) -> list[Ids]:
        most = self._codec.reach(self.decoding.windows)
        passage, is_whole = self._codec.passage(document, most)
        if not is_whole:
            warn(
                f"The generator reads only the first {most:,} tokens of document {document.id!r}. "
                f"To read more, raise {option('options.windows')} from {self.decoding.windows}."
            )
        return self._codec.windows(passage)

    @cached_property
    def _codec(self) -> Codec:
        require("tokenizers", "generator")
        return Codec((self.attached.folder / "tokenizer.json").read_text("utf-8"), self.shape)

    @cached_property
    def _engine(self) -> Engine:
        return engine_for(self.attached.folder, self._codec, self.decoding)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker opens the files for itself.
        return type(self), (self.attached, self.shape, self.decoding, self.objective)

    def options(self) -> dict[str, Any]:
        return asdict(self.decoding)

    def to_arrays(self) -> dict[str, Array]:
        return {"settings": np.array(json.dumps([asdict(self.shape), self.objective]))}

    def files(self) -> Attached:
        return self.attached

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        shape, objective = json.loads(str(arrays["settings"]))
        decoding = Decoding(**{name: options[name] for name in DECODING})
        return cls(attached, Shape(**shape), decoding, objective)
