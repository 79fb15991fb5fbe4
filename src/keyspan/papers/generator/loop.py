"""The generator's steps in the training loop, on one process or on several."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.utils.rnn import pad_sequence

from keyspan.papers.generator.plan import Pair, Plan, passes
from keyspan.training.checkpoints import Curve, Run
from keyspan.training.loop import Loop

_IGNORED = -100  # the label that Transformers leaves out of the loss


class GeneratorLoop(Loop[list[Pair]]):
    def __init__(
        self,
        accelerator: Accelerator,
        network: Any,
        plan: Plan,
        run: Run,
        batches: Callable[[int], Iterator[list[Pair]]],
        valid: Sequence[Pair],
    ) -> None:
        network = network.to(accelerator.device)
        learning = [weights for weights in network.parameters() if weights.requires_grad]
        super().__init__(network, torch.optim.Adam(learning, fused=True), plan, run)
        self.is_main = accelerator.is_main_process
        self._accelerator, self._plan, self._batches, self._valid = (
            accelerator,
            plan,
            batches,
            valid,
        )
        self._shared = accelerator.prepare_model(network)
        self._on_gpu = accelerator.device.type == "cuda"
        precision, tokens = plan.options["precision"], plan.options["batch_tokens"]
        self._bf16 = _has_bf16(self._on_gpu) if precision == "auto" else precision == "bf16"
        self._most_tokens = (8192 if self._on_gpu else 2048) if tokens == "auto" else tokens

    def batches(self, done: int) -> Iterator[list[Pair]]:
        return self._batches(done)

    def after_step(self, curve: Curve) -> None:
        step, _, _, validated = curve[-1]
        if (validated is not None or step == self._plan.steps) and step == best_step(curve):
            self.run.save_best(self.network)

    def backward(self, step: int, batch: list[Pair]) -> float:
        accelerator = self._accelerator
        seeds = np.random.SeedSequence(
            [self._plan.options["seed"], step, accelerator.process_index]
        )
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self.network.train()
        own = self._own(batch)
        # A process with no example must still take part in summing the gradients.
        parts = passes(own or batch[:1], self._most_tokens)
        weight = bool(own) / sum(len(target) for _, target in batch)
        total = torch.zeros((), device=accelerator.device)
        for part in parts:
            with nullcontext() if part is parts[-1] else accelerator.no_sync(self._shared):
                loss = self._summed_loss(self._shared, part) * weight
                accelerator.backward(loss * accelerator.num_processes)
            total += loss.detach()
        return float(accelerator.reduce(total, "sum"))

    def validation_loss(self, step: int) -> float | None:
        if not (pairs := self._valid) or step not in self._plan.validations:
            return None
        self.network.eval()
        total = torch.zeros((), device=self._accelerator.device)
        with torch.no_grad():
            for part in passes(self._own(pairs), self._most_tokens):
                total += self._summed_loss(self.network, part)
        loss = float(self._accelerator.reduce(total, "sum")) / sum(len(pair[1]) for pair in pairs)
        return round(loss, 4)

    def _own(self, pairs: Sequence[Pair]) -> Sequence[Pair]:
        return pairs[self._accelerator.process_index :: self._accelerator.num_processes]

    def _summed_loss(self, network: Any, pairs: Sequence[Pair]) -> torch.Tensor:
        device = self._accelerator.device
        sources, labels = (
            pad_sequence(list(map(torch.tensor, side)), True, _IGNORED).to(device)
            for side in zip(*pairs, strict=True)
        )
        with torch.autocast(device.type, torch.bfloat16, enabled=self._bf16):
            output = network(
                input_ids=sources.clamp(min=0),
                attention_mask=sources != _IGNORED,
                labels=labels,
                use_cache=False,
            )
        return output.loss.float() * (labels != _IGNORED).sum()


def best_step(curve: Curve) -> int:
    """The step with the lowest validation loss; without validation, the last."""
    checked = [(loss, step) for step, _, _, loss in curve if loss is not None]
    return min(checked)[1] if checked else len(curve)


def _has_bf16(on_gpu: bool) -> bool:
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
