"""Time training, beside YAKE's reading of 1,000 abstracts: python benchmarks/training.py"""

import tempfile
from pathlib import Path

from commands import measure, print_header, print_row, seconds_of
from common import DATA, corpus, run_yake

MANY = [DATA / "acm/train.jsonl.gz", "--unlabelled", DATA / "acm/unlabelled.jsonl.gz"]
RUNS = {
    "1,000 labelled": [DATA / "acm/valid.jsonl.gz"],
    "20,000 labelled and 40,000 unlabelled": MANY,
    "the same with `--jobs 2`": [*MANY, "--jobs", 2],
}

if __name__ == "__main__":
    peer = seconds_of(run_yake(corpus("acm/valid"), top=10))
    print_header("abstracts", "seconds", "against YAKE on 1,000", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for name, arguments in RUNS.items():
            seconds, megabytes = measure(
                "keyspan", "train", *arguments, "-o", Path(folder, "model")
            )
            print_row(name, f"{seconds:.0f}", f"{seconds / peer:.1f}", f"{megabytes:,.0f}")
