"""Time keyspan beside YAKE, on one core each: python benchmarks/speed.py"""

import os
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from common import corpus, run_yake

import keyspan


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    test, labelled = corpus("acm/test"), corpus("acm/train")[:1000]
    peer = seconds(lambda: list(run_yake(test, top=10)))
    ours = seconds(lambda: list(keyspan.load().pipe(test)))
    training = seconds(lambda: keyspan.train(labelled))
    print("| work | seconds | against YAKE |\n| --- | --- | --- |")
    print(f"| YAKE on {len(test):,} abstracts | {peer:.1f} | |")
    print(f"| `extract` on the same, with loading | {ours:.1f} | {peer / ours:.1f} times as fast |")
    print(f"| `train` on 1,000 abstracts | {training:.1f} | {training / peer:.1f} of that time |")

    long = "\n\n".join(document.text for document in corpus("acm/train"))
    print("\n| characters in one document | seconds | peak MB |\n| --- | --- | --- |")
    for length in (1_000_000, 10_000_000):
        work = partial(keyspan.extract, long[:length])
        print(f"| {length:,} | {seconds(work):.1f} | {peak_bytes(work) / 1e6:,.0f} |")
