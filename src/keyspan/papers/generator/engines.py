"""Decoding token ids: on CTranslate2, or on Transformers for a network that it cannot run."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import ceil
from multiprocessing import parent_process
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import numpy as np

from keyspan.errors import require
from keyspan.papers.generator.codec import Codec, Ids
from keyspan.papers.generator.conversion import CONVERTED
from keyspan.papers.generator.repetition import Repetition
from keyspan.runtime.memory import keep_large_buffers
from keyspan.training.hub import opening

_TOKENS_AT_ONCE = 8192
_WIDTH_STEP = 64


@dataclass(frozen=True)
class Decoding:
    beams: int
    min_tokens: int
    max_tokens: int
    patience: int
    windows: int


class Output(NamedTuple):
    """What follows the opening tokens. It holds the end token unless it was cut short."""

    ids: Ids
    log_probabilities: list[float]


class Engine:
    def __init__(self, codec: Codec, decoding: Decoding) -> None:
        self._codec, self._beams = codec, decoding.beams
        self._most = min(decoding.max_tokens, codec.shape.positions - len(codec.opening) - 1)
        self._least = min(decoding.min_tokens, self._most)
        self._repetition = partial(Repetition, codec, decoding.patience, self._least)

    def __call__(self, sources: Sequence[Ids]) -> list[list[Output]]:
        """For each source, an output for each beam, the best first."""
        raise NotImplementedError


class CTranslate2(Engine):
    def __init__(self, folder: Path, codec: Codec, decoding: Decoding) -> None:
        super().__init__(codec, decoding)
        from ctranslate2 import Translator

        keep_large_buffers()
        self._translator = Translator(
            str(folder / CONVERTED),
            device="auto",
            compute_type="auto",
            intra_threads=1 if parent_process() else 0,  # workers already share out the cores
        )

    def __call__(self, sources: Sequence[Ids]) -> list[list[Output]]:
        """Rounding depends on the padded width, and int8 can turn that into another token.

        So a source's width follows from its own length, whatever else is in the batch.
        """
        by_width = defaultdict(list)
        for index, source in enumerate(sources):
            width = ceil(len(source) / _WIDTH_STEP) * _WIDTH_STEP
            by_width[min(width, self._codec.shape.source_tokens)].append(index)
        outputs: dict[int, list[Output]] = {}
        for width, members in by_width.items():
            most = max(1, _TOKENS_AT_ONCE // (width * self._beams))
            for part in np.array_split(members, ceil(len(members) / most)):
                found = self._decode([sources[index] for index in part], width)
                outputs |= dict(zip(part.tolist(), found, strict=True))
        return [outputs[index] for index in range(len(sources))]

    def _decode(self, sources: Sequence[Ids], width: int) -> list[list[Output]]:
        names = [self._codec.names(source) for source in sources]
        filler = [names[0][:1] * width] if max(map(len, names)) < width else []
        opening = self._codec.names(self._codec.opening)
        log_probabilities: dict[int, list[float]] = defaultdict(list)
        repetitions = [self._repetition() for _ in names]

        def is_done(step: Any) -> bool:
            if step.batch_id == len(names):  # the filler
                return True
            log_probabilities[step.batch_id].append(step.log_prob)
            is_own = step.step >= len(opening)
            return is_own and repetitions[step.batch_id].is_stuck_after(step.token_id)

        results = self._translate(
            names + filler,
            is_done,
            target_prefix=[opening] * len(names + filler) if opening else None,
            beam_size=self._beams,
            num_hypotheses=self._beams,
            max_input_length=0,
            min_decoding_length=self._least + len(opening),
            max_decoding_length=self._most + len(opening),
            return_end_token=True,
            return_scores=True,
        )
        outputs = []
        for index, source in enumerate(names):
            targets = results[index].hypotheses
            scores = (
                [log_probabilities[index]] if self._beams == 1 else self._rescored(source, targets)
            )
            outputs.append(
                [
                    Output(self._codec.ids(target[len(opening) :]), own[len(opening) :])
                    for target, own in zip(targets, scores, strict=True)
                ]
            )
        return outputs

    def _translate(
        self, sources: list[list[str]], is_done: Callable[[Any], bool], **options: Any
    ) -> Any:
        """Waits until CTranslate2's thread has let go of the callback, which follows the results.

        A program that ends in between is aborted.
        """
        if self._beams > 1:
            return self._translator.translate_batch(sources, **options)
        callback = partial(is_done)  # a copy that nothing else holds
        released: SimpleQueue[object] = SimpleQueue()
        _watch = weakref.ref(callback, released.put)
        try:
            return self._translator.translate_batch(sources, callback=callback, **options)
        finally:
            del callback
            with suppress(Empty):
                released.get(timeout=1)

    def _rescored(self, source: list[str], targets: list[list[str]]) -> list[list[float]]:
        """Beam search tells only the score of a whole sequence."""
        scored = self._translator.score_batch([source] * len(targets), targets, max_input_length=0)
        return [result.log_probs for result in scored]


class Transformers(Engine):
    def __init__(self, folder: Path, codec: Codec, decoding: Decoding) -> None:
        super().__init__(codec, decoding)
        with opening(str(folder)):
            import torch
            from transformers import AutoModelForSeq2SeqLM

            device = "cuda" if torch.cuda.is_available() else "cpu"
            self._network: Any = AutoModelForSeq2SeqLM.from_pretrained(folder).to(device)

    def __call__(self, sources: Sequence[Ids]) -> list[list[Output]]:
        return list(map(self._decode, sources))

    def _decode(self, source: Ids) -> list[Output]:
        import torch

        opened, end = len(self._codec.opening), self._codec.shape.end
        repetition = self._repetition()

        def is_done(ids: Any, scores: Any) -> Any:
            is_own = ids.shape[1] > 1 + opened
            return ids.new_tensor([is_own and repetition.is_stuck_after(int(ids[0, -1]))]).bool()

        result = self._network.generate(
            torch.tensor([source], device=self._network.device),
            num_beams=self._beams,
            num_return_sequences=self._beams,
            min_new_tokens=self._least + opened,
            max_new_tokens=self._most + opened,
            stopping_criteria=[is_done] if self._beams == 1 else None,
            output_scores=True,
            return_dict_in_generate=True,
        )
        scores = self._network.compute_transition_scores(
            result.sequences, result.scores, result.get("beam_indices"), normalize_logits=True
        )
        outputs = []
        for ids, own in zip(
            result.sequences[:, 1 + opened :].tolist(), scores.tolist(), strict=True
        ):
            outputs.append(Output(ids[: ids.index(end) + 1] if end in ids else ids, own[opened:]))
        return outputs


def engine_for(folder: Path, codec: Codec, decoding: Decoding) -> Engine:
    if not (folder / CONVERTED).is_dir():
        return Transformers(folder, codec, decoding)
    require("ctranslate2", "generator")
    return CTranslate2(folder, codec, decoding)
