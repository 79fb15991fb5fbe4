"""A table of candidates and their features, as CSV or as WEKA's ARFF."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from keyspan.errors import OptionError
from keyspan.writers import Layout, destination, ending_of
from keyspan.writers.spreadsheet import write_rows

# The document, the phrase, its features, and whether it is a keyphrase, if that is known.
Row = tuple[str, str, Sequence[float], bool | None]

_CLASSES = {False: "no", True: "yes", None: "?"}
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r"})


def check_name(output: Path) -> None:
    if ending_of(output) not in (".csv", ".arff"):
        raise OptionError(f"Cannot tell a format from the name {output}. End it in .csv or .arff.")


def write(rows: Iterable[Row], features: Sequence[str], output: Path) -> None:
    with destination(output) as stream:
        if ending_of(output) == ".csv":
            names = ["file", "phrase", *features, "keyphrase"]
            cells = (
                [name, phrase, *map(_number, values), _CLASSES[gold]]
                for name, phrase, values, gold in rows
            )
            named = (dict(zip(names, row, strict=True)) for row in cells)
            write_rows(named, names, stream, Layout())
            return
        stream.write("@relation keyphrases\n\n@attribute file string\n@attribute phrase string\n")
        stream.writelines(f"@attribute {name} numeric\n" for name in features)
        stream.write("@attribute keyphrase {no,yes}\n\n@data\n")
        for name, phrase, values, gold in rows:
            texts = (f"'{text.translate(_ESCAPES)}'" for text in (name, phrase))
            stream.write(",".join([*texts, *map(_number, values), _CLASSES[gold]]) + "\n")


def _number(value: float) -> str:
    return f"{value:.8f}".rstrip("0").rstrip(".")
