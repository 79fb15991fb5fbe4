"""The folder of one training run: its best network so far, and the state to resume from."""

import csv
import hashlib
import json
import os
import re
import shutil
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from keyspan import __version__
from keyspan.document import Document
from keyspan.errors import ModelError
from keyspan.pipeline.modelstore import checksum_of
from keyspan.runtime.atomic import replacing
from keyspan.training.base import Training

WEIGHTS = "model.safetensors"

# For each step: its number, learning rate, training loss, and validation loss or None.
Curve = list[list[Any]]

_RUN = re.compile(r"run-[0-9a-f]{16}")


@dataclass(frozen=True)
class Run:
    folder: Path

    @classmethod
    def of(
        cls,
        training: Training,
        corpora: Sequence[Sequence[Document]],
        ignored: Collection[str] = (),
    ) -> Self:
        """Its name changes with anything that would change the weights, but `ignored` options."""
        ignored = {*ignored, "checkpoint_seconds"}
        options = {name: value for name, value in training.options.items() if name not in ignored}
        kinds = ("*.safetensors", "*.bin", "*.onnx", "config.json")
        files = sorted(file for kind in kinds for file in Path(training.origin).glob(kind))
        origin = [checksum_of(file) for file in files] or training.origin
        digest = hashlib.sha256(
            json.dumps([__version__, options, origin, training.analyser.language]).encode()
        )
        for corpus in corpora:
            digest.update(b"|")
            for document in corpus:
                digest.update(
                    json.dumps([document.title, document.text, document.keyphrases]).encode()
                )
        return cls(Path(training.checkpoints or "").absolute() / f"run-{digest.hexdigest()[:16]}")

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
        try:
            network.save_pretrained(staging, max_shard_size="1000GB")
            _put_in_place(staging / WEIGHTS, self.best / WEIGHTS)
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def save_state(self, network: Any, optimiser: Any, curve: Curve) -> None:
        from safetensors.torch import save_file

        tensors: dict[str, Any] = {}
        for name, weights in network.named_parameters():
            if weights.requires_grad:
                parts = {"weights": weights.data, **optimiser.state[weights]}
                tensors |= {f"{name}/{part}": tensor.contiguous() for part, tensor in parts.items()}
        partial = self._state.with_suffix(".partial")
        try:
            save_file(tensors, partial, {"curve": json.dumps(curve)})
            _put_in_place(partial, self._state)
        finally:
            partial.unlink(missing_ok=True)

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
