"""Time keyspan beside YAKE, on one core each: python benchmarks/speed.py"""

import os
import time
from collections.abc import Callable

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from common import corpus, run_yake

import keyspan


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


if __name__ == "__main__":
    test, labelled = corpus("acm/test"), corpus("acm/train")[:1000]
    peer = seconds(lambda: list(run_yake(test, top=10)))
    ours = seconds(lambda: list(keyspan.load().pipe(test)))
    training = seconds(lambda: keyspan.train(labelled))
    print("| work | seconds | against YAKE |\n| --- | --- | --- |")
    print(f"| YAKE on {len(test):,} abstracts | {peer:.1f} | |")
    print(f"| `extract` on the same, with loading | {ours:.1f} | {peer / ours:.1f} times as fast |")
    print(f"| `train` on 1,000 abstracts | {training:.1f} | {training / peer:.1f} of that time |")
