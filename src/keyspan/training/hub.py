"""Opening Hugging Face models, and keeping the files that come of them."""

import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from keyspan.errors import ModelError, option, require


def is_named(name: str | Path) -> bool:
    """Whether this is a Transformers folder, or a hub's `owner/model` and no mistyped path."""
    path = Path(name)
    if path.is_dir():
        return (path / "config.json").is_file()
    return (
        isinstance(name, str)
        and bool(re.fullmatch(r"\w[\w-]*/\w[\w.-]*", name))
        and not path.parent.exists()
    )


@contextmanager
def opening(name: str, extra: str = "generator") -> Iterator[None]:
    """Around calls that load the model `name`: they stay quiet, and fail with one message."""
    for module in ("torch", "transformers"):
        require(module, extra)
    from safetensors import SafetensorError
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if Path(name).is_dir():
            raise ModelError(
                f"Cannot open the model in {name}: {cause}. Give a folder with the config, "
                "tokenizer and weights that Transformers saves."
            ) from error
        raise ModelError(
            f"{name} is not a folder, and Hugging Face did not give it: {cause}. Check the name "
            f"and the network, or copy the model here and give its folder with {option('base')}."
        ) from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that goes if the block fails; `keep_with` decides the other case."""
    folder = Path(tempfile.mkdtemp(prefix="keyspan-"))
    try:
        yield folder
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def keep_with(owner: object, scratch: Path) -> None:
    """Remove a scratch folder once the owner of its files is gone."""
    weakref.finalize(owner, shutil.rmtree, scratch, ignore_errors=True)
