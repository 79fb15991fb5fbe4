"""What a cluster costs beyond the work itself: python benchmarks/cluster.py"""

import resource
import tempfile
import time
from pathlib import Path

from commands import measure, print_header, print_row, written
from common import corpus
from distributed import LocalCluster

DOCUMENTS = 40_000
FILES = 16


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(folder: Path) -> None:
    documents, output = corpus("acm/unlabelled")[:DOCUMENTS], folder / "out.jsonl"
    (folder / "parts").mkdir()
    for part in range(FILES):
        written(folder / f"parts/{part:02}.jsonl", documents[part::FILES])
    sources = {
        "one file": written(folder / "all.jsonl", documents),
        f"{FILES} files": folder / "parts",
    }
    local = measure("keyspan", "extract", folder / "parts", "-o", output, "--jobs", 2).seconds
    print(f"`--jobs 2` takes {local:.1f} seconds.")
    print_header(
        "input", "seconds", "against `--jobs 2`", "the command's CPU seconds", "the scheduler's"
    )
    for name, source in sources.items():
        with LocalCluster(
            n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
        ) as cluster:
            address = cluster.scheduler_address
            command, scheduler = children_seconds(), time.process_time()
            seconds = measure(
                "keyspan", "extract", source, "-o", output, "--cluster", address
            ).seconds
            spent = children_seconds() - command, time.process_time() - scheduler
        print_row(
            name,
            f"{seconds:.1f}",
            f"{seconds / local:.2f}",
            *(f"{elapsed:.1f}" for elapsed in spent),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
