"""The training loop, on one process or on several."""

import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from math import isfinite
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from torch.nn.utils.rnn import pad_sequence

from keyspan.errors import KeyspanError, option
from keyspan.methods.checkpoints import WEIGHTS, Curve, Run
from keyspan.methods.generator.plan import Pair, Plan, passes

_IGNORED = -100  # the label that Transformers leaves out of the loss
_SECONDS_BETWEEN_REPORTS = 30


class Loop:
    def __init__(self, accelerator: Accelerator, network: Any, plan: Plan, run: Run) -> None:
        self._accelerator, self._plan, self._run = accelerator, plan, run
        self._network = network.to(accelerator.device)
        self._learning = [one for one in network.parameters() if one.requires_grad]
        self._optimiser = torch.optim.Adam(self._learning, betas=(0.9, 0.999), fused=True)
        self._shared = accelerator.prepare_model(network)
        self._on_gpu = accelerator.device.type == "cuda"
        precision, tokens = plan.options["precision"], plan.options["batch_tokens"]
        self._bf16 = _has_bf16(self._on_gpu) if precision == "auto" else precision == "bf16"
        self._most_tokens = (8192 if self._on_gpu else 2048) if tokens == "auto" else tokens

    def run(
        self,
        batches: Callable[[int], Any],
        valid: Sequence[Pair],
        announce: Callable[[str], None],
    ) -> Curve:
        """Train from the last checkpoint on. `batches` gives those after so many steps."""
        plan, is_main = self._plan, self._accelerator.is_main_process
        curve = self._run.restore(self._network, self._optimiser)
        done = len(curve)
        if done:
            announce(f"Resuming after step {done:,}")
        started = saved = told = time.monotonic()
        for step, batch in zip(range(done + 1, plan.steps + 1), batches(done), strict=False):
            loss = self._step(step, batch)
            checked = self._loss(valid, step) if valid and step in plan.validations else None
            curve.append([step, plan.learning_rate(step), round(loss, 4), checked])
            if not is_main:
                continue
            if (checked is not None or step == plan.steps) and step == best_step(curve):
                self._run.save_best(self._network)
            now = time.monotonic()
            if now - saved >= plan.options["checkpoint_seconds"]:
                self._run.save_state(self._network, self._optimiser, curve)
                saved = time.monotonic()
            if checked is not None or step == done + 1 or now - told > _SECONDS_BETWEEN_REPORTS:
                told = now
                announce(_progress(curve, plan, (now - started) / (step - done)))
        return curve

    def _step(self, step: int, batch: list[Pair]) -> float:
        accelerator = self._accelerator
        seeds = np.random.SeedSequence(
            [self._plan.options["seed"], step, accelerator.process_index]
        )
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self._network.train()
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
        norm = torch.nn.utils.clip_grad_norm_(self._learning, 1.0)
        mean = float(accelerator.reduce(total, "sum"))
        self._check(mean + float(norm), step)
        self._optimiser.param_groups[0]["lr"] = self._plan.learning_rate(step)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return mean

    def _loss(self, pairs: Sequence[Pair], step: int) -> float:
        self._network.eval()
        total = torch.zeros((), device=self._accelerator.device)
        with torch.no_grad():
            for part in passes(self._own(pairs), self._most_tokens):
                total += self._summed_loss(self._network, part)
        loss = float(self._accelerator.reduce(total, "sum")) / sum(len(one[1]) for one in pairs)
        self._check(loss, step)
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

    def _check(self, value: float, step: int) -> None:
        if not isfinite(value):
            best = self._run.best
            kept = f" The last good checkpoint is {best}." if (best / WEIGHTS).exists() else ""
            raise KeyspanError(
                f"The loss became NaN or infinite at step {step:,}, so training stopped.{kept} "
                f"Try a lower {option('options.learning_rate')}, or "
                f"{option('options.precision', 'fp32')}."
            )


def best_step(curve: Curve) -> int:
    """The step with the lowest validation loss; without validation, the last."""
    checked = [(loss, step) for step, _, _, loss in curve if loss is not None]
    return min(checked)[1] if checked else len(curve)


def _has_bf16(on_gpu: bool) -> bool:
    if on_gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _progress(curve: Curve, plan: Plan, seconds_a_step: float) -> str:
    step, _, _, checked = curve[-1]
    recent = np.mean([loss for _, _, loss, _ in curve[-10:]])
    validation = "" if checked is None else f", validation loss {checked:.3f}"
    return plan.progress(step, f"{recent:.3f}{validation}", seconds_a_step)
