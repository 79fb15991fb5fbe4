"""Running whole commands, with their time and peak memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from keyspan import Document

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(program: str, *arguments: object, **environment: str) -> Cost:
    """`program` is one of this environment's. The memory is that of its largest process."""
    command = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    # A child starts with its parent's peak memory, so a small process stands between.
    between = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - started, resource.getrusage(-1).ru_maxrss / 1000)"
    )
    report = subprocess.check_output(
        [sys.executable, "-c", between, *command], env=ONE_THREAD | environment
    )
    return Cost(*map(float, report.split()))


def seconds_of(work: Iterable[object]) -> float:
    started = time.perf_counter()
    for _ in work:
        pass
    return time.perf_counter() - started


def written(path: Path, documents: Iterable[Document]) -> Path:
    with path.open("w") as stream:
        stream.writelines(
            json.dumps({"title": document.title, "text": document.text}) + "\n"
            for document in documents
        )
    return path


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))
