"""The options of training, of each objective, and of decoding."""

from collections.abc import Mapping
from typing import Any

from keyspan.errors import OptionError
from keyspan.options import Option, check_options
from keyspan.training.schedule import SCHEDULE

_AUTO = ("auto",)

TRAINING = {
    **SCHEDULE,
    "batch_tokens": Option("auto", 1, 10**7, _AUTO),
    "dropout": Option("auto", 0.0, 0.9, ("auto", "model")),
    "weights": Option("pretrained", words=("pretrained", "random")),
    "embeddings": Option("auto", words=("auto", "frozen", "trained")),
    "frozen_layers": Option(0, 0, 100),
    "precision": Option("auto", words=("auto", "bf16", "fp32")),
    "source_tokens": Option(1024, 16, 100_000),
    "lowercase": Option("auto", 0, 1, _AUTO),
    "validations": Option("auto", 1, 10_000, _AUTO),
}
DECODING = {
    "beams": Option(1, 1, 100),
    "min_tokens": Option(16, 0, 1000),
    "max_tokens": Option(128, 2, 1000),
    "patience": Option(8, 1, 1000),
    "windows": Option(16, 1, 10_000),
}
FINE_TUNING = {**TRAINING, **DECODING, "silver": Option("none", words=("none", "autokeygen"))}

_SALIENT = {
    "spans": Option("tfidf", words=("tfidf", "ranker")),
    "span_count": Option("auto", 1, 1000, _AUTO),
    "span_rate": Option(0.8, 0.0, 1.0),
    "word_rate": Option(0.2, 0.0, 1.0),
}
OBJECTIVES = {
    "ssr": _SALIENT,
    "ssp": _SALIENT,
    "ti": {"mask_rate": Option(0.3, 0.0, 0.9), "mean_length": Option(3.0, 0.5, 100.0)},
    "tg": {},
}


def pretraining_options(objective: str, given: Mapping[str, object]) -> dict[str, Any]:
    if objective not in OBJECTIVES:
        raise OptionError(f"Unknown objective {objective!r}. Choose from: {', '.join(OBJECTIVES)}.")
    known = {**TRAINING, **DECODING, **OBJECTIVES[objective]}
    return {
        "objective": str(objective),
        **check_options(known, given, f"The objective {objective}"),
    }
