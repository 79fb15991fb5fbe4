"""The training loop of every PyTorch network. A step follows from the seed, so a run resumes."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from math import isfinite
from typing import Generic, TypeVar

import numpy as np
import torch

from keyspan.errors import KeyspanError, option
from keyspan.training.checkpoints import WEIGHTS, Curve, Run
from keyspan.training.schedule import Schedule

Batch = TypeVar("Batch")

_SECONDS_BETWEEN_REPORTS = 30
_STEPS_IN_A_REPORT = 50


class Loop(ABC, Generic[Batch]):
    """A subclass gives the batches and their gradients. A group's `times` scales its rate."""

    MOST_GRADIENT = 1.0

    def __init__(
        self,
        network: torch.nn.Module,
        optimiser: torch.optim.Optimizer,
        schedule: Schedule,
        run: Run,
    ) -> None:
        self.network, self.optimiser, self.schedule, self.run = network, optimiser, schedule, run
        self.is_main = True  # of several processes, only one saves and reports

    @abstractmethod
    def batches(self, done: int) -> Iterator[Batch]:
        """Yield the batches that follow so many steps."""

    @abstractmethod
    def backward(self, step: int, batch: Batch) -> float:
        """Add up a batch's gradients, and return its loss."""

    def validation_loss(self, step: int) -> float | None:
        return None

    def after_step(self, curve: Curve) -> None:
        """Keep what the main process should keep of the step that ends the curve."""

    def train(self, announce: Callable[[str], None]) -> Curve:
        """Train from the last checkpoint on."""
        schedule, curve = self.schedule, self.run.restore(self.network, self.optimiser)
        if done := len(curve):
            announce(f"Resuming after step {done:,}")
        started = saved = told = time.monotonic()
        steps = range(done + 1, schedule.steps + 1)
        for step, batch in zip(steps, self.batches(done), strict=False):
            loss = self._step(step, batch)
            if (validated := self.validation_loss(step)) is not None:
                self._check(validated, step)
            curve.append([step, schedule.learning_rate(step), round(loss, 4), validated])
            if not self.is_main:
                continue
            self.after_step(curve)
            now = time.monotonic()
            if now - saved >= schedule.options["checkpoint_seconds"]:
                self.run.save_state(self.network, self.optimiser, curve)
                saved = time.monotonic()
            if validated is not None or step == done + 1 or now - told > _SECONDS_BETWEEN_REPORTS:
                told = now
                announce(self._progress(curve, (now - started) / (step - done)))
        return curve

    def _step(self, step: int, batch: Batch) -> float:
        loss = self.backward(step, batch)
        groups = self.optimiser.param_groups
        learning = [weights for group in groups for weights in group["params"]]
        norm = torch.nn.utils.clip_grad_norm_(learning, self.MOST_GRADIENT)
        self._check(loss + float(norm), step)
        for group in groups:
            group["lr"] = group.get("times", 1) * self.schedule.learning_rate(step)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss

    def _check(self, loss: float, step: int) -> None:
        if isfinite(loss):
            return
        best = self.run.best
        kept = f" The last good checkpoint is {best}." if (best / WEIGHTS).exists() else ""
        has_precision = "precision" in self.schedule.options
        in_full = f", or {option('options.precision', 'fp32')}" if has_precision else ""
        raise KeyspanError(
            f"The loss became NaN or infinite at step {step:,}, so training stopped.{kept} "
            f"Try a lower {option('options.learning_rate')}{in_full}."
        )

    def _progress(self, curve: Curve, seconds_a_step: float) -> str:
        step, _, _, validated = curve[-1]
        recent = np.mean([loss for _, _, loss, _ in curve[-_STEPS_IN_A_REPORT:]])
        validation = "" if validated is None else f", validation loss {validated:.3f}"
        return self.schedule.progress(step, f"{recent:.3f}{validation}", seconds_a_step)
