"""The toolkit beside the real WEKA, on SemEval-2010's table: python benchmarks/weka.py

Needs Java, and Debian's weka package or another weka.jar named in WEKA_JAR.
"""

import os
import re
import subprocess
import tempfile
from pathlib import Path

from common import corpus

import keyspan
from keyspan import Document
from keyspan.papers.toolkit.noun_phrases import parsing_once
from keyspan.papers.toolkit.statistics import NAMES
from keyspan.papers.toolkit.table import export

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
CLASSIFIERS = {
    "nb": ["bayes.NaiveBayes"],
    "j48": ["trees.J48"],
    "rf": ["trees.RandomForest", "-I", "100"],
    "adaboost": ["meta.AdaBoostM1", "-W", "weka.classifiers.trees.J48"],
}


def weka(name: str, *arguments: object) -> str:
    command = ["java", "-Xmx3g", "-Xss64m", "-cp", JAR, f"weka.{name}", *arguments]
    return subprocess.check_output(list(map(str, command)), text=True, errors="replace")


def narrowed(table: Path, features: list[str]) -> Path:
    """A copy of a table with only these features and the class."""
    columns = ",".join([*(str(NAMES.index(name) + 3) for name in features), "last"])
    copy = table.with_suffix(".narrow.arff")
    weka("filters.unsupervised.attribute.Remove", "-V", "-R", columns, "-i", table, "-o", copy)
    return copy


def weka_features(table: Path) -> list[str]:
    search = "weka.attributeSelection.BestFirst"
    said = weka(
        "attributeSelection.CfsSubsetEval", "-s", search, "-i", narrowed(table, list(NAMES))
    )
    return [name for name in said.partition("Selected attributes:")[2].split() if name in NAMES]


def weka_f1(classifier: str, train: Path, test: Path) -> float:
    name, *options = CLASSIFIERS[classifier]
    said = weka(f"classifiers.{name}", "-t", train, "-T", test, "-o", "-v", *options)
    (_, false_alarms), (missed, right) = (
        map(int, row) for row in re.findall(r"(\d+) +(\d+) \|", said)[-2:]
    )
    return 200 * right / (2 * right + false_alarms + missed)


def compare(train: list[Document], test: list[Document], classifiers: list[str]) -> dict:
    """Ours and WEKA's: the features chosen, and each classifier's F at the paper's threshold."""
    with tempfile.TemporaryDirectory() as folder, parsing_once():
        tables = Path(folder, "train.arff"), Path(folder, "test.arff")
        export(train, test, tables[0], "en")
        export(test, train, tables[1], "en")
        theirs = weka_features(tables[0])
        narrow = [narrowed(table, theirs) for table in tables]
        results = {}
        for name in classifiers:
            options = {"classifier": name, "threshold": 0.5}
            model = keyspan.train(train, "toolkit", unlabelled=test, options=options)
            results["features"] = model.training["features"], theirs
            results[name] = model.evaluate(test, "candidates").scores["f1"], weka_f1(name, *narrow)
        return results


if __name__ == "__main__":
    found = compare(corpus("semeval-2010/train"), corpus("semeval-2010/test"), list(CLASSIFIERS))
    print("| | keyspan | WEKA |\n| --- | --- | --- |")
    for row, pair in found.items():
        cells = (", ".join(value) if row == "features" else f"{value:.1f}" for value in pair)
        print(f"| {row} | {' | '.join(cells)} |")
