"""The copy of a network that CTranslate2 runs, with its weights as small integers."""

from pathlib import Path
from typing import Any

import numpy as np

from keyspan.errors import warn

CONVERTED = "ctranslate2"
# A processor without VNNI adds two products of 8-bit numbers in 16 bits, and clips what does
# not fit. With weights up to 64 it always fits, so all processors compute the same.
_LARGEST_WEIGHT = 64


def convert(folder: Path) -> None:
    try:
        spec = _specification(folder)  # the library's own `convert` cannot narrow the range
        spec.validate()
    except (ValueError, KeyError, NotImplementedError) as error:
        warn(
            f"CTranslate2 cannot run this kind of network ({str(error).partition(' (')[0]}), so "
            "extraction will use Transformers, which is several times slower."
        )
        return
    _quantize(spec)
    (folder / CONVERTED).mkdir(exist_ok=True)
    spec.save(str(folder / CONVERTED))


def _specification(folder: Path) -> Any:
    import torch
    from ctranslate2.converters import transformers as loaders
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    network = AutoModelForSeq2SeqLM.from_pretrained(folder)
    kind = type(network).__name__
    family = kind.removesuffix("ForConditionalGeneration").removesuffix("Model")
    loader = getattr(loaders, f"{family}Loader", None)
    if loader is None:
        raise NotImplementedError(f"it has no conversion for {kind}")
    with torch.no_grad():
        return loader()(network, AutoTokenizer.from_pretrained(folder))


def _quantize(spec: Any) -> None:
    exact = {
        name: value.to("float32").numpy().copy()
        for name, value in spec.variables().items()
        if name.endswith("/weight")
    }
    spec.optimize("int8")
    rounded = spec.variables()
    for name, weights in exact.items():
        if f"{name}_scale" in rounded:
            scale = rounded[f"{name}_scale"].numpy()
            scale *= _LARGEST_WEIGHT / 127
            rounded[name].numpy()[:] = np.rint(weights * scale[:, None])
