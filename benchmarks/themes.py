"""Themes against known topics, false trends, and time: python benchmarks/themes.py [SIZE]..."""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from commands import measure, print_header, print_row, written
from common import corpus
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

import keyspan

SHUFFLES = 5


def against_topics(documents):
    """The NMI of keyspan, k-means and NMF; then the numbers of themes and of topics."""
    report = keyspan.find_themes(documents)
    topic = {document.id: document.fields["topic"] for document in documents}
    topics = [topic[document.id] for document in report.documents]
    ours, count = np.full(len(topics), -1), len(set(topics))
    for number, theme in enumerate(report.themes):
        ours[list(theme.places)] = number
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    vectors = vectorizer.fit_transform(
        f"{document.title} {document.text}" for document in report.documents
    )
    means = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    factors = NMF(count, init="nndsvd", max_iter=400).fit_transform(vectors).argmax(axis=1)
    scores = [normalized_mutual_info_score(topics, labels) for labels in (ours, means, factors)]
    return *scores, len(report.themes), count


def false_trends(documents, seed):
    """The share of phrases that are called a trend when the years are shuffled."""
    years = [document.fields.get("year") for document in documents]
    random.Random(seed).shuffle(years)
    shuffled = (
        replace(document, fields={"year": year})
        for document, year in zip(documents, years, strict=True)
    )
    return np.mean([bool(phrase.trends) for phrase in keyspan.find_themes(shuffled).phrases])


def main(sizes):
    test = corpus("fields/test")
    print_header("fields", "keyspan", "k-means", "NMF", "themes", "topics")
    for name, documents in {"test": test, "valid": corpus("fields/valid")}.items():
        print_row(name, *(round(score, 3) for score in against_topics(documents)))
    worst = max(false_trends(test, seed) for seed in range(SHUFFLES))
    print(f"\nIn {SHUFFLES} shuffles of the years, at most {worst:.2%} of phrases were a trend.")
    print_header("abstracts", "seconds", "times `extract` on one core", "peak MB")
    abstracts = corpus("fields/train") + corpus("acm/unlabelled") + corpus("acm/train")
    with tempfile.TemporaryDirectory() as folder:
        for size in sizes:
            source = written(Path(folder, "in.jsonl"), (abstracts * 2)[:size])
            if size == sizes[0]:
                peer = measure("keyspan", "extract", source).seconds / size
            seconds, memory = measure(
                "keyspan", "themes", source, "-o", Path(folder, "out.html"), "--jobs", 2
            )
            print_row(
                f"{size:,}", f"{seconds:.0f}", f"{seconds / size / peer:.1f}", f"{memory:,.0f}"
            )


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [10_000, 100_000])
