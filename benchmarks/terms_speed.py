"""Time `terms` on 500,000 abstracts beside the first release: python benchmarks/terms_speed.py"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from commands import measure, print_header, print_row, written
from memory import abstracts

FIRST_RELEASE = "8a9b12b"


def main(folder: Path) -> None:
    archive = folder / "first.zip"
    subprocess.run(["git", "archive", "-o", archive, f"{FIRST_RELEASE}:src"], check=True)
    shutil.unpack_archive(archive, folder / "first")
    source = written(folder / "in.jsonl", abstracts(500_000))
    arguments = ("terms", source, "-o", folder / "terms.csv")
    print_header("keyspan", "seconds", "against the first release", "peak MB")
    first = measure("keyspan", *arguments, PYTHONPATH=str(folder / "first"))
    for name, cost in (("first release", first), ("this one", measure("keyspan", *arguments))):
        share = cost.seconds / first.seconds
        print_row(name, f"{cost.seconds:.0f}", f"{share:.2f}", f"{cost.megabytes:,.0f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
