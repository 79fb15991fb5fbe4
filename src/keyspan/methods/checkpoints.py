"""The folder of one training run: its best network so far, and the state to resume from."""

import csv
import json
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from keyspan.atomic import replacing
from keyspan.errors import ModelError
from keyspan.methods.generator.network import WEIGHTS

# For each step: its number, learning rate, training loss, and validation loss or None.
Curve = list[list[Any]]

_RUN = re.compile(r"run-[0-9a-f]{16}")


@dataclass(frozen=True)
class Run:
    folder: Path

    @property
    def best(self) -> Path:
        """A folder that Transformers opens."""
        return self.folder / "best"

    @property
    def _state(self) -> Path:
        return self.folder / "state.safetensors"

    @property
    def _report(self) -> Path:
        return self.folder / "report.json"

    def report(self) -> dict[str, Any] | None:
        """None until the run is finished."""
        return json.loads(self._report.read_bytes()) if self._report.exists() else None

    def finish(self, report: dict[str, Any], curve: Curve) -> None:
        with (self.best / "loss.csv").open("w", newline="") as stream:
            header = ["step", "learning_rate", "training_loss", "validation_loss"]
            csv.writer(stream).writerows([header, *curve])
        with replacing(self._report) as binary:
            binary.write(json.dumps(report).encode())
        self._state.unlink(missing_ok=True)

    def save_best(self, network: Any) -> None:
        staging = self.folder / "best.partial"
        network.save_pretrained(staging, max_shard_size="1000GB")
        _put_in_place(staging / WEIGHTS, self.best / WEIGHTS)
        shutil.rmtree(staging)

    def save_state(self, network: Any, optimiser: Any, curve: Curve) -> None:
        from safetensors.torch import save_file

        tensors: dict[str, Any] = {}
        for name, weights in network.named_parameters():
            if weights.requires_grad:
                parts = {"weights": weights.data, **optimiser.state[weights]}
                tensors |= {f"{name}/{part}": one.contiguous() for part, one in parts.items()}
        partial = self._state.with_suffix(".partial")
        save_file(tensors, partial, {"curve": json.dumps(curve)})
        _put_in_place(partial, self._state)

    def restore(self, network: Any, optimiser: Any) -> Curve:
        """Put back the weights and the optimiser's moments, and give the steps that are done."""
        from safetensors import SafetensorError, safe_open

        if not self._state.exists():
            return []
        parameters = dict(network.named_parameters())
        try:
            with safe_open(self._state, "pt") as state:
                for key in state.keys():  # noqa: SIM118 (it is no dict)
                    name, part = key.split("/")
                    weights = parameters[name]
                    tensor = state.get_tensor(key).to(weights.device, copy=True)
                    if part == "weights":
                        weights.data.copy_(tensor)
                    else:
                        optimiser.state[weights][part] = tensor
                return json.loads(state.metadata()["curve"])
        except SafetensorError as error:
            raise ModelError(
                f"The checkpoint {self._state} is damaged. Delete it, and training starts again."
            ) from error


def discard(checkpoints: Path) -> None:
    """Remove the runs in a folder, and the folder if it holds nothing else."""
    for run in checkpoints.glob("run-*"):
        if _RUN.fullmatch(run.name):
            shutil.rmtree(run)
    with suppress(OSError):
        checkpoints.rmdir()


def _put_in_place(written: Path, path: Path) -> None:
    with written.open("r+b") as stream:
        os.fsync(stream.fileno())
    written.replace(path)
