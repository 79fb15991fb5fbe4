"""Peak memory as the input grows: python benchmarks/memory.py"""

import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from commands import measure, print_header, print_row, written
from common import corpus

from keyspan import Document


def abstracts(count: int) -> Iterator[Document]:
    """Real ones with their words shuffled and a code added, so that new phrases keep coming."""
    draw = random.Random(0)
    for number, document in enumerate(islice(cycle(corpus("acm/unlabelled")), count)):
        words = [*document.text.split(), f"PX-{number}"]
        draw.shuffle(words)
        yield Document(" ".join(words), title=document.title)


def one_text(length: int) -> Iterator[Document]:
    yield Document("\n\n".join(document.text for document in corpus("acm/train"))[:length])


RUNS = {
    "`extract`, 100,000 abstracts": (abstracts(100_000), "extract"),
    "`extract`, 1,000,000 abstracts": (abstracts(1_000_000), "extract"),
    "`extract`, one text of 1,000,000 characters": (one_text(1_000_000), "extract"),
    "`extract`, one text of 10,000,000 characters": (one_text(10_000_000), "extract"),
    "`extract -m accurate`, 5,000 abstracts": (abstracts(5000), "extract -m accurate"),
    "`train`, 500,000 unlabelled": (abstracts(500_000), "train"),
    "salient spans, 500,000": (abstracts(500_000), "pretrain --objective ssp --preview 1"),
}


def peak(name: str) -> float:
    documents, command = RUNS[name]
    with tempfile.TemporaryDirectory() as folder:
        source, output = written(Path(folder, "in.jsonl"), documents), Path(folder, "out.csv")
        return measure("keyspan", *command.split(), source, "-o", output).megabytes


if __name__ == "__main__":
    print_header("work", "peak MB")
    with ThreadPoolExecutor(2) as two:
        for name, megabytes in zip(RUNS, two.map(peak, RUNS), strict=True):
            print_row(name, f"{megabytes:,.0f}")
