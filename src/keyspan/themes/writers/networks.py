"""The phrases and their links, for VOSviewer and as GraphML."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from keyspan.themes.report import CorpusPhrase, Report

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"^(?=[-=+@])")
_NODE_KEYS = {
    "label": "string",
    "theme": "string",
    "documents": "int",
    "x": "double",
    "y": "double",
}


def network_file(map_file: Path) -> Path:
    return map_file.with_stem(f"{map_file.stem}.network")


def vosviewer_map(report: Report) -> Iterator[str]:
    has_years = report.in_time and bool(report.groups)
    yield "id\tlabel\tx\ty\tcluster\tweight<Documents>" + "\tscore<Avg. year>" * has_years + "\n"
    for number, phrase in enumerate(report.phrases, 1):
        label = _FORMULA.sub("'", _plain(phrase.phrase)).replace('"', '""')
        cells = [
            number,
            f'"{label}"',
            f"{2 * phrase.x - 1:.4f}",
            f"{1 - 2 * phrase.y:.4f}",
            phrase.theme + 1,
            phrase.documents,
        ]
        yield (
            "\t".join(map(str, [*cells, *([_mean_year(phrase, report)] if has_years else [])]))
            + "\n"
        )


def vosviewer_network(report: Report) -> Iterator[str]:
    return (f"{source + 1}\t{other + 1}\t{weight}\n" for source, other, weight in report.links)


def as_graphml(report: Report) -> str:
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    for name, kind in (*_NODE_KEYS.items(), ("weight", "double")):
        owner = "node" if name in _NODE_KEYS else "edge"
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    graph = SubElement(root, "graph", edgedefault="undirected")
    for number, phrase in enumerate(report.phrases):
        node = SubElement(graph, "node", id=f"n{number}")
        values = (
            phrase.phrase,
            report.themes[phrase.theme].name,
            phrase.documents,
            phrase.x,
            phrase.y,
        )
        for name, value in zip(_NODE_KEYS, values, strict=True):
            SubElement(node, "data", key=name).text = _plain(str(value))
    for source, target, weight in report.links:
        edge = SubElement(graph, "edge", source=f"n{source}", target=f"n{target}")
        SubElement(edge, "data", key="weight").text = str(weight)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _mean_year(phrase: CorpusPhrase, report: Report) -> str:
    years = [int(name[:4]) + (int(name[5:] or 1) - 1) / 12 for name in report.groups]
    total = sum(year * count for year, count in zip(years, phrase.counts, strict=True))
    return f"{total / sum(phrase.counts):.2f}" if any(phrase.counts) else "NaN"
