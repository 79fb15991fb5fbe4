"""Accuracy against speed, on one core each: python benchmarks/peers.py [PLOT]"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", CUDA_VISIBLE_DEVICES="")

from commands import print_header, print_row
from common import corpus, run_yake, whole_text
from matplotlib.figure import Figure

import keyspan
from keyspan import Document

DOCUMENTS = 500
TOP = 20  # enough for five once the scorer has merged like phrases

Extractor = Callable[[Sequence[Document]], Iterable[tuple[Document, Sequence[object]]]]


def pytextrank() -> Extractor:
    import en_core_web_sm
    import pytextrank  # noqa: F401 (it registers its component)

    pipeline = en_core_web_sm.load()
    pipeline.add_pipe("textrank")
    return lambda documents: (
        (document, [phrase.text for phrase in parsed._.phrases[:TOP]])
        for document, parsed in zip(
            documents, pipeline.pipe(map(whole_text, documents)), strict=True
        )
    )


def keybert() -> Extractor:
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    find = partial(model.extract_keywords, keyphrase_ngram_range=(1, 2), top_n=TOP)
    return lambda documents: (
        (document, [phrase for phrase, _ in found])
        for document, found in zip(documents, find(list(map(whole_text, documents))), strict=True)
    )


EXTRACTORS: dict[str, Callable[[], Extractor]] = {
    "keyspan": lambda: keyspan.load().pipe,
    "keyspan accurate": lambda: keyspan.load("accurate").pipe,
    "YAKE": lambda: partial(run_yake, top=TOP),
    "pytextrank": pytextrank,
    "KeyBERT": keybert,
}


def plot(points: dict[str, tuple[float, float]], path: str) -> None:
    figure = Figure((6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        axes.scatter(*point, 70, "#0b63c5" if name.startswith("keyspan") else "#777777")
        axes.annotate(name, point, (0, 9), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="abstracts a second on one core", ylabel="present F1@5 on KP20k")
    axes.margins(0.12, 0.18)
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    Path(path).parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=130)


if __name__ == "__main__":
    documents, points = corpus("kp20k/test")[:DOCUMENTS], {}
    print_header("extractor", "present F1@5", "abstracts a second", "against keyspan")
    for name, load in EXTRACTORS.items():
        extract = load()
        list(extract(corpus("kp20k/valid")[:2]))
        started = time.perf_counter()
        results = list(extract(documents))
        rate = len(documents) / (time.perf_counter() - started)
        points[name] = rate, keyspan.evaluate(results).scores["present_f1@5"]
        slower = points["keyspan"][0] / rate
        print_row(name, f"{points[name][1]:.1f}", f"{rate:.1f}", f"1 / {slower:.0f}")
    plot(points, sys.argv[1] if sys.argv[1:] else "docs/peers.png")
