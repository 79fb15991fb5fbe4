"""Time the whole command beside YAKE: python benchmarks/speed.py

YAKE is timed in this process, without its start, reading or writing.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import measure, print_header, print_row, seconds_of, written
from common import DATA, corpus, run_yake

import keyspan
from keyspan import Document

TURNS = 5  # the two take turns, so that a busy spell of the machine slows both
SENTENCE = "Replaced the leaking hydraulic pump seal on the excavator."


def corpora() -> dict[str, list[Document]]:
    orders = list(keyspan.read(DATA / "maintenance/excavators.csv"))
    return {
        "abstracts": corpus("acm/unlabelled")[:10_000],
        "full papers": corpus("semeval-2010/test"),
        "work orders": orders + corpus("maintenance/maintnorm") + corpus("maintenance/maintie"),
    }


def extracting(source: Path, *options: object) -> float:
    output = source.with_name("out.jsonl")
    return measure("keyspan", "extract", source, "-o", output, *options).seconds


def two_at_once(source: Path) -> float:
    """What the machine allows: two separate runs side by side."""
    started, command = time.perf_counter(), [sys.executable, "-m", "keyspan", "extract", source]
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]:
        process.wait()
    return time.perf_counter() - started


def main(folder: Path) -> None:
    print_header("documents", "YAKE, seconds", "keyspan", "times as fast")
    for name, documents in corpora().items():
        source, runs, peer = written(folder / "in.jsonl", documents), [], 0.0
        for turn in range(TURNS):
            runs.append(extracting(source))
            peer += seconds_of(run_yake(documents[turn::TURNS], top=10))
        ours = statistics.median(runs)
        print_row(f"{len(documents):,} {name}", f"{peer:.1f}", f"{ours:.1f}", f"{peer / ours:.1f}")

    source, gains = written(folder / "in.jsonl", corpus("acm/unlabelled")), []
    for _ in range(3):
        one_core = extracting(source)
        gains.append(
            (one_core / extracting(source, "--jobs", 2), 2 * one_core / two_at_once(source))
        )
    shared, apart = map(statistics.median, zip(*gains, strict=True))
    print(f"\nOn 40,000 abstracts, two cores are {shared:.2f} times as fast as one.")
    print(f"Two separate runs at once do {apart:.2f} times the work.")

    (sentence := folder / "sentence.txt").write_text(SENTENCE)
    commands = [("keyspan", "extract", sentence), ("yake", "-ti", SENTENCE)]
    ours, peer = (
        statistics.median(measure(*command).seconds for _ in range(9)) for command in commands
    )
    print(f"One sentence takes {ours:.2f} s, {ours / peer:.1f} times YAKE's {peer:.2f} s.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
