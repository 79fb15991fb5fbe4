"""Print the accuracy tables of docs/results.md: python benchmarks/accuracy.py"""

import os
from collections.abc import Iterable, Sequence
from functools import partial

from common import corpus, run_yake

import keyspan
from keyspan import Document, Model

MEASURES = {
    "P@5": ("generation", "present_f1@5"),
    "P@M": ("generation", "present_f1@M"),
    "A@5": ("generation", "absent_f1@5"),
    **{f"F@{cut}": ("extraction", f"f1@{cut}") for cut in (3, 5, 10, 15)},
}
train = partial(keyspan.train, jobs=os.cpu_count())


def predict(model: Model, documents: Iterable[Document]) -> list:
    return list(model.pipe(documents, k=50, absent=20))


def score(results: list, measure: str, interval: bool = False) -> str:
    protocol, name = MEASURES[measure]
    evaluation = keyspan.evaluate(results, protocol)
    low, high = evaluation.intervals[name]
    return f"{evaluation.scores[name]:.1f}" + f" ({low:.1f}–{high:.1f})" * interval


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|{' --- |' * len(names)}")


def row(name: str, model: Model, test: Sequence[Document], *measures: str) -> None:
    ours = predict(model, test)
    others = [predict(keyspan.load(method=method), test) for method in ("tfidf", "textrank")]
    others.append(list(run_yake(test, top=20)))
    for measure in measures:
        cells = [score(ours, measure, True), *(score(other, measure) for other in others)]
        print(f"| {name} | {measure} | {' | '.join(cells)} |", flush=True)


def main_table() -> None:
    header("model → test set", "measure", "ranker", "tfidf", "textrank", "YAKE")
    author, indexer = keyspan.load("author"), keyspan.load("indexer")
    maintie = corpus("maintenance/maintie")
    row("`author` → kp20k", author, corpus("kp20k/test"), "P@5", "P@M")
    for name in ("krapivin", "nus", "semeval"):
        row(f"`author` → {name} abstracts", author, corpus(f"generation-tests/{name}"), "P@5")
    row("`author` → thermoml", author, corpus("thermoml/abstracts"), "F@5")
    row("`author` → semeval-2010", author, corpus("semeval-2010/test"), "F@15")
    row("`indexer` → duc-2001", indexer, corpus("duc-2001/test"), "F@10")
    row("`indexer` → duc-2001, odd lines", indexer, corpus("duc-2001/test")[1::2], "F@10")
    row("`author` → maintie, odd lines", author, maintie[1::2], "F@3")
    row("maintie, even → odd lines", train(maintie[::2], base=None), maintie[1::2], "F@3")

    fresh = partial(train, base=None, unlabelled=corpus("acm/unlabelled"))
    acm, test = corpus("acm/train"), corpus("acm/test")
    row("acm → acm", fresh(acm), test, "P@5", "A@5")
    row("acm + kp20k → kp20k", fresh(acm + corpus("kp20k/train")), corpus("kp20k/test"), "A@5")
    for count in (100, 1000):
        row(f"first {count:,} of acm → acm", fresh(acm[:count]), test, "P@5")
    for name, measure in (("inspec", "F@10"), ("semeval-2010", "F@15")):
        row(f"{name} → {name}", fresh(corpus(f"{name}/train")), corpus(f"{name}/test"), measure)


def transfer_row(name: str, measure: str, splits: list[tuple[list, list]]) -> None:
    """Predictions on each split's test documents are pooled."""
    ways = (lambda labelled: keyspan.load(), partial(train, base=None), train)
    cells = [
        score([pair for known, test in splits for pair in predict(way(known), test)], measure)
        for way in ways
    ]
    print(f"| {name} | {measure} | {' | '.join(cells)} |", flush=True)


def transfer_table() -> None:
    header("labels", "measure", "`author` alone", "`--from none`", "from `author`")
    thermoml = corpus("thermoml/abstracts")
    folds = [
        ([one for index, one in enumerate(thermoml) if index % 5 != fold], thermoml[fold::5])
        for fold in range(5)
    ]
    transfer_row("thermoml, 5-fold cross-validation", "F@5", folds)
    for count in (20, 100):
        transfer_row(f"thermoml, {count} a fold", "F@5", [(a[:count], b) for a, b in folds])
    for count in (20, 100):
        split = corpus("inspec/train")[:count], corpus("inspec/test")
        transfer_row(f"inspec, first {count}", "F@10", [split])


if __name__ == "__main__":
    main_table()
    transfer_table()
