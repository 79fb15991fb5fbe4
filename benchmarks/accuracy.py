"""Run recipes/ranker.toml with YAKE beside it: python benchmarks/accuracy.py [FOLDER]"""

import os
import sys
from functools import partial
from pathlib import Path

from common import DATA, run_yake

from keyspan.experiments import run_recipe

if __name__ == "__main__":
    tables = run_recipe(
        Path(__file__).parent.parent / "recipes" / "ranker.toml",
        Path(sys.argv[1] if sys.argv[1:] else "build/ranker"),
        data=DATA,
        peers={"yake": partial(run_yake, top=20)},
        jobs=os.cpu_count(),
        announce=partial(print, file=sys.stderr),
    )
    print(tables)
