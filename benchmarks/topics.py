"""`author` on each test topic, alone and adapted to it: python benchmarks/topics.py

It adapts to the topic's own abstracts, with their labels removed, as a user would to a corpus.
"""

import os
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import keyspan

DATA = Path(os.environ.get("KEYSPAN_DATA", "../shared/data"))


def row(name: str, *results: list) -> None:
    scores = (keyspan.evaluate(result, "extraction").scores["f1@5"] for result in results)
    print(f"| {name} | {len(results[0]):,} | {' | '.join(f'{score:.1f}' for score in scores)} |")


def main(split: str) -> None:
    topics = defaultdict(list)
    for document in keyspan.read(DATA / f"fields/{split}.jsonl.gz"):
        topics[document.fields["topic"]].append(document)
    print("| topic | abstracts | `author`, F@5 | adapted |\n| --- | --- | --- | --- |")
    alone, adapted = [], []
    for topic, documents in sorted(topics.items()):
        model = keyspan.train(
            [], unlabelled=[replace(document, keyphrases=None) for document in documents]
        )
        alone += keyspan.load().pipe(documents)
        adapted += model.pipe(documents)
        row(topic, alone[-len(documents) :], adapted[-len(documents) :])
    row("all", alone, adapted)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "test")
