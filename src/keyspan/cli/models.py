"""What `train` and `pretrain` share: making a model, and saving it once."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import keyspan
from keyspan.cli.progress import say
from keyspan.runtime.atomic import locked


def make(
    learn: Callable[..., "keyspan.Model"],
    output: Path,
    report: Callable[[Mapping[str, Any]], Iterator[str]],
) -> None:
    """Under torchrun or accelerate launch, every process learns and only the first one speaks."""
    from keyspan.pipeline.modelstore import check_destination
    from keyspan.training.checkpoints import discard

    is_first = os.environ.get("RANK", "0") == "0"
    with locked(output) if is_first else nullcontext():
        check_destination(output)
        checkpoints = Path(f"{output.resolve()}.checkpoints")
        model = learn(announce=say if is_first else lambda step: None, checkpoints=checkpoints)
        if is_first:
            model.save(output)
            discard(checkpoints)
            print(*report(model.training), f"Saved the model in {output}", sep="\n")


def losses(training: Mapping[str, Any]) -> Iterator[str]:
    if training["validation_loss"] is None:
        yield f"Took {training['steps']:,} steps; too few documents to hold any out"
    else:
        yield (
            f"Kept step {training['best_step']:,} of {training['steps']:,}, with loss "
            f"{training['validation_loss']:.3f} on {training['validation_documents']:,} "
            "validation documents; the curve is in loss.csv"
        )
