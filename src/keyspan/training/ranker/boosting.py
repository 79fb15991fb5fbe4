"""Growing forests with LightGBM."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.errors import KeyspanError
from keyspan.pipeline.scorers.forest import Forest
from keyspan.training.base import Training

try:
    import lightgbm
except OSError as error:  # its wheels leave OpenMP to the system
    raise KeyspanError(
        f"Training needs the OpenMP library ({str(error).splitlines()[0]}). "
        "On macOS, run: brew install libomp. On Debian or Ubuntu: apt install libgomp1"
    ) from error


def grow(
    rows: Floats,
    columns: Sequence[str],
    is_gold: Bools,
    training: Training,
    trees: int,
    weights: Floats | None = None,
    **settings: object,
) -> Forest:
    """A forest of log odds. `rows` has the shape (examples, columns)."""
    if len(np.unique(is_gold)) < 2 or not np.ptp(rows, axis=0).any():
        odds = (is_gold.sum() + 1) / (len(is_gold) - is_gold.sum() + 1)
        return Forest.from_lightgbm([{"tree_structure": {"leaf_value": np.log(odds)}}], columns)
    parameters = {
        "objective": "binary",
        "num_leaves": 31,
        "min_data_in_leaf": int(np.clip(len(rows) // 500, 2, 100)),
        "feature_fraction": 0.4,
        "lambda_l2": 10,
        "max_bin": 63,
        "bin_construct_sample_cnt": 20_000,
        "seed": training.options["seed"],
        "num_threads": training.workers.jobs,
        "deterministic": True,
        "force_col_wise": True,
        "feature_pre_filter": False,
        "verbose": -1,
        **settings,
    }
    examples = lightgbm.Dataset(rows, is_gold, weight=weights, params=parameters)
    booster = lightgbm.train(parameters, examples, trees)
    return Forest.from_lightgbm(booster.dump_model()["tree_info"], columns)


def shifted(forest: Forest, log_odds: float) -> Forest:
    leaves = forest.leaves.copy()
    leaves[0] += log_odds
    return replace(forest, leaves=leaves)
