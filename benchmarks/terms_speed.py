"""Time `terms` on 100,000 abstracts beside `extract`: python benchmarks/terms_speed.py"""

import tempfile
from pathlib import Path

from commands import measure, print_header, print_row, written
from memory import abstracts


def main(folder: Path) -> None:
    source = written(folder / "in.jsonl", abstracts(100_000))
    extracting = measure("keyspan", "extract", source)
    ranking = measure("keyspan", "terms", source, "-o", folder / "terms.csv")
    print_header("command", "seconds", "against `extract`", "peak MB")
    for name, cost in (("`extract`", extracting), ("`terms`", ranking)):
        share = cost.seconds / extracting.seconds
        print_row(name, f"{cost.seconds:.0f}", f"{share:.1f}", f"{cost.megabytes:,.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
