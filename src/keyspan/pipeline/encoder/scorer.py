"""Each candidate's log odds by the encoder, which ONNX Runtime runs in 8 bits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Arrays, Floats
from keyspan.errors import require
from keyspan.options import Option
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.encoder.windows import WINDOW, windows
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Part
from keyspan.text.candidates import Candidates

NETWORK, TOKENIZER = "encoder.onnx", "tokenizer.json"
ENCODER_SCORE = "encoder_score"
MEANING = 128  # the width of a text's or a phrase's vector
_UNREAD = -12.0  # the log odds of a candidate that has no word pieces


@dataclass(frozen=True)
class Encoder(Part):
    OPTIONS: ClassVar[Mapping[str, Option]] = {
        "window": Option(WINDOW, 16, 100_000),
        "always_spaced": Option(0, 0, 1),
    }
    COLUMNS: ClassVar[Mapping[str, str]] = {ENCODER_SCORE: "what it means in its context"}

    attached: Attached
    window: int = WINDOW
    always_spaced: int = 0  # whether it learned from text with a space before every token

    def apply(self, batch: Batch) -> Batch:
        read = cache(lambda: self._read(batch.candidates))
        scored = batch.with_columns({ENCODER_SCORE: lambda: batch.pool.padded(read()[0])})
        return replace(scored, meanings=lambda: read()[1])

    def _read(self, candidates: Candidates) -> tuple[Floats, Floats]:
        """Each window goes alone: in a batch, the others would change its rounding to 8 bits."""
        scores = np.full(len(candidates), _UNREAD, np.float32)
        meanings = np.zeros((len(candidates.tokens.documents), MEANING), np.float32)
        by_document = windows(candidates, self._tokenizer, self.window, bool(self.always_spaced))
        for document, own in enumerate(by_document):
            for index, encoded in enumerate(window for window in own if len(window.first)):
                given = {
                    "pieces": encoded.pieces[None],
                    "first": encoded.first,
                    "last": encoded.last,
                }
                found, meaning = self._session.run(None, given)
                np.maximum.at(scores, encoded.candidate, found)
                if not index:
                    meanings[document] = meaning[0]
        return scores, meanings

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self.attached.folder / TOKENIZER))

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # --jobs adds cores
        options.enable_mem_pattern = False  # it would keep a plan for each length of window
        options.log_severity_level = 3
        path = str(self.attached.folder / NETWORK)
        return onnxruntime.InferenceSession(
            path,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the steps that it fuses
        )

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker opens the files for itself.
        return type(self), (self.attached, self.window, self.always_spaced)

    def files(self) -> Attached:
        return self.attached

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        for module in ("onnxruntime", "tokenizers"):
            require(module, "accurate")
        return cls(attached, **options)
