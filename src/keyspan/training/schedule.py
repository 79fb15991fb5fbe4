"""How many steps a network's training takes, and at what learning rate."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

from keyspan.options import SEED, Option

_AUTO = ("auto",)
SCHEDULE = {
    "epochs": Option("auto", 1, 10_000, _AUTO),
    "steps": Option("auto", 1, 10**9, _AUTO),
    "batch_size": Option(8, 1, 4096),
    "learning_rate": Option(1e-4, 1e-8, 1e6),
    "warmup_steps": Option("auto", 0, 10**7, _AUTO),
    "decay_power": Option(1.0, 0.0, 10.0),
    "checkpoint_seconds": Option(300, 0, 10**6),
    "seed": SEED,
}
_ENOUGH_STEPS = 100
_MOST_EPOCHS = 10


@dataclass(frozen=True)
class Schedule:
    steps: int
    steps_an_epoch: int
    warmup: int
    options: Mapping[str, Any]

    @classmethod
    def of(cls, documents: int, options: Mapping[str, Any], enough: int = _ENOUGH_STEPS) -> Self:
        """With few documents, epochs are added until there are `enough` steps."""

        def given(name: str, otherwise: int) -> int:
            return otherwise if options[name] == "auto" else options[name]

        an_epoch = ceil(documents / options["batch_size"])
        epochs = given("epochs", min(_MOST_EPOCHS, ceil(enough / an_epoch)))
        steps = given("steps", epochs * an_epoch)
        return cls(steps, an_epoch, given("warmup_steps", min(1000, steps // 10)), options)

    def learning_rate(self, step: int) -> float:
        """A linear rise, then polynomial decay to zero. Steps count from 1."""
        if step <= self.warmup:
            return self.options["learning_rate"] * step / self.warmup
        left = (self.steps - step + 1) / (self.steps - self.warmup + 1)
        return self.options["learning_rate"] * left ** self.options["decay_power"]

    def progress(self, step: int, loss: str, seconds_a_step: float) -> str:
        minutes, seconds = divmod(round((self.steps - step) * seconds_a_step), 60)
        left = f"{minutes // 60}:{minutes % 60:02}:{seconds:02} left"
        return f"Step {step:,} of {self.steps:,}: loss {loss}, {left}"
