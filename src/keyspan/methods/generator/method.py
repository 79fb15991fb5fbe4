"""The generator as a method."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.errors import ModelError, require, warn
from keyspan.methods import find_method
from keyspan.methods.base import (
    Limits,
    Method,
    Option,
    Report,
    Training,
    check_options,
    require_labels,
)
from keyspan.methods.generator import phrases
from keyspan.methods.generator.codec import Codec, Ids, Shape
from keyspan.methods.generator.engines import Decoding, Engine, engine_for
from keyspan.methods.generator.options import DECODING, FINE_TUNING
from keyspan.methods.generator.training import BART, starting, teach
from keyspan.modelstore import Attached
from keyspan.parallel import batches
from keyspan.text.tokens import Array

_SILVER = Limits(5, 5)  # as Shen et al. take


@dataclass(frozen=True)
class Generator(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = FINE_TUNING
    NEEDS_TRAINING: ClassVar[bool] = True
    ORIGIN: ClassVar[str] = BART

    attached: Attached
    shape: Shape
    decoding: Decoding
    objective: str  # what it learned last, if that was not keyphrases

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        documents = list(training.labelled)
        if training.options["silver"] != "none":
            documents += _with_silver_labels(training)
        else:
            require_labels(training, "generator")
            if training.unlabelled:
                warn(
                    f"The generator leaves out {len(training.unlabelled):,} documents without "
                    "keyphrases. To use them, run `keyspan pretrain` or --set silver=autokeygen."
                )
        return cls._taught(training, base, documents, ())

    @classmethod
    def pretrain(
        cls, training: Training, base: Method | None, counted: Sequence[Document]
    ) -> tuple[Self, Report]:
        fitted, report = cls._taught(training, base, training.unlabelled, counted)
        return fitted, {"objective": fitted.objective, **report}

    @classmethod
    def _taught(
        cls,
        training: Training,
        base: Method | None,
        documents: Sequence[Document],
        counted: Sequence[Document],
    ) -> tuple[Self, Report]:
        attached, shape, report = teach(starting(training, base), documents, counted)
        decoding = Decoding(**{name: training.options[name] for name in DECODING})
        return cls(attached, shape, decoding, training.options.get("objective", "")), report

    def configured(self, options: Mapping[str, object]) -> Self:
        chosen = check_options(DECODING, {**asdict(self.decoding), **options}, "Decoding")
        return replace(self, decoding=Decoding(**chosen))

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        if self.objective not in ("", "ssp"):
            raise ModelError(
                f"This model is only pre-trained ({self.objective}), and writes no keyphrases yet. "
                "Fine-tune it with `keyspan train --from` on labelled documents."
            )
        windows = [self._windows(document) for document in documents]
        outputs = iter(self._engine([source for own in windows for source in own]))
        in_order = self.objective == "ssp"
        generated = []
        for own in windows:
            found = [
                [phrases.read_phrases(one, self._codec, in_order) for one in beams]
                for beams in islice(outputs, len(own))
            ]
            generated.append(phrases.pooled(found, language))
        return phrases.placed(documents, generated, language, limits)

    def _windows(self, document: Document) -> list[Ids]:
        most = self._codec.reach(self.decoding.windows)
        passage, is_whole = self._codec.passage(document, most)
        if not is_whole:
            warn(
                f"The generator reads only the first {most:,} tokens of document {document.id!r}. "
                f"To read more, raise --set windows from {self.decoding.windows}."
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

    def to_arrays(self) -> dict[str, Array]:
        settings = [asdict(self.shape), asdict(self.decoding), self.objective]
        return {"settings": np.array(json.dumps(settings))}

    def files(self) -> Attached:
        return self.attached

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        shape, decoding, objective = json.loads(str(arrays["settings"]))
        decoding = Decoding(**check_options(DECODING, decoding))
        return cls(attached, Shape(**shape), decoding, objective)


def _with_silver_labels(training: Training) -> list[Document]:
    kind = find_method(training.options["silver"])
    teacher, _ = kind.fit(
        replace(training, options=check_options(kind.OPTIONS, {}), origin=""), None
    )
    training.announce("Making silver labels")
    return [
        replace(document, keyphrases=tuple(one.phrase for one in found))
        for batch in batches(training.unlabelled)
        for document, found in zip(
            batch, teacher.predict(batch, training.language, _SILVER), strict=True
        )
        if found
    ]
