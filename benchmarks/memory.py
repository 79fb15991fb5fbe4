"""Peak memory as the input grows: python benchmarks/memory.py"""

import random
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from commands import measure, print_header, print_row, written
from common import corpus

from keyspan import Document


def abstracts(count: int) -> Iterator[Document]:
    """Real ones with their words shuffled and a code added, so that new phrases keep coming."""
    draw = random.Random(0)
    for number, one in enumerate(islice(cycle(corpus("acm/unlabelled")), count)):
        words = [*one.text.split(), f"PX-{number}"]
        draw.shuffle(words)
        yield Document(" ".join(words), title=one.title)


def main(folder: Path) -> None:
    def report(name: str, command: str, source: Path, output: str, *options: object) -> None:
        cost = measure("keyspan", command, source, "-o", folder / output, *options)
        print_row(name, f"{cost.megabytes:,.0f}")

    source = folder / "in.jsonl"
    print_header("work", "peak MB")
    for count in (100_000, 1_000_000):
        report(
            f"`extract`, {count:,} abstracts",
            "extract",
            written(source, abstracts(count)),
            "out.csv",
        )
    written(source, abstracts(500_000))
    report("`train`, 500,000 unlabelled", "train", source, "model")
    report(
        "salient spans, 500,000", "pretrain", source, "none", "--objective", "ssp", "--preview", 1
    )
    report("`terms`, 500,000", "terms", source, "terms.csv")
    long = "\n\n".join(one.text for one in corpus("acm/train"))
    for length in (1_000_000, 10_000_000):
        written(source, [Document(long[:length])])
        report(f"`extract`, one text of {length:,} characters", "extract", source, "out.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
