"""A report as a page, as tables, or as a network for other tools."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from keyspan.errors import OptionError, option
from keyspan.runtime.atomic import replacing_together
from keyspan.themes.report import Report, Trend
from keyspan.themes.writers import networks, page
from keyspan.writers import check_ending, destination, ending_of, spreadsheet

_ENDINGS = {
    ".html": "html",
    ".json": "json",
    ".csv": "csv",
    ".graphml": "graphml",
    ".txt": "vosviewer",
}
FORMATS = (*_ENDINGS.values(), "documents")


def formats_of(paths: Sequence[Path], asked: str | None) -> dict[Path, str]:
    """Return each file's format. The `asked` one goes to the files whose endings allow it."""
    formats = {path: _ENDINGS.get(ending_of(path)) for path in paths}
    if asked in FORMATS:
        usual = "csv" if asked == "documents" else asked
        allowing = [path for path, name in formats.items() if name in (None, usual)]
        for path in allowing or paths:
            endings = [ending for ending, name in _ENDINGS.items() if name == usual]
            check_ending(path, asked, endings)
            formats[path] = asked
    for path, name in formats.items():
        if name is None or (asked and asked not in FORMATS):
            raise OptionError(
                f"Cannot tell a format for {path}. End it in one of {' '.join(_ENDINGS)}, or give "
                f"{option('format')} as one of: {', '.join(FORMATS)}."
            )
    return {path: str(name) for path, name in formats.items()}


def write(report: Report, formats: Mapping[Path, str]) -> None:
    """Write all the files, or leave all the earlier ones as they were."""
    with replacing_together():
        for path, name in formats.items():
            _write(report, path, name)


def _write(report: Report, path: Path, name: str) -> None:
    with destination(path) as stream:
        if name == "html":
            stream.write(page.as_page(report))
        elif name == "json":
            json.dump(_plain(report), stream, ensure_ascii=False)
        elif name == "graphml":
            stream.write(networks.as_graphml(report))
        elif name == "vosviewer":
            stream.writelines(networks.vosviewer_map(report))
            with destination(networks.network_file(path)) as links:
                links.writelines(networks.vosviewer_network(report))
        else:
            spreadsheet.write_cells((_phrases if name == "csv" else _documents)(report), stream)


def _plain(report: Report) -> dict[str, Any]:
    return {
        "themes": [page.as_values(theme, "places") for theme in report.themes],
        "phrases": [page.as_values(phrase, "examples") for phrase in report.phrases],
        "links": report.links,
        "documents": len(report.documents),
        "left_out": report.left_out,
        "by": report.by,
        "groups": report.groups,
    }


def _phrases(report: Report) -> Iterator[list[str]]:
    yield [
        "phrase",
        "variants",
        "theme",
        "documents",
        "trend",
        "q",
        *(f"share in {group}" for group in report.groups),
    ]
    for phrase in report.phrases:
        said = spreadsheet.cells(
            {
                "variants": phrase.variants,
                "trend": list(map(_said, phrase.trends)),
                "q": [each.q for each in phrase.trends],
            }
        )
        shares = (
            f"{count / size:.4f}" if size else ""
            for count, size in zip(phrase.counts, report.groups.values(), strict=True)
        )
        yield [
            phrase.phrase,
            said["variants"],
            report.themes[phrase.theme].name,
            str(phrase.documents),
            said["trend"],
            said["q"],
            *shares,
        ]


def _documents(report: Report) -> Iterator[list[str]]:
    themes = {place: theme.name for theme in report.themes for place in theme.places}
    groups = [*report.groups, ""]
    yield ["id", "doi", "title", report.by or "group", "theme"]
    for index, (document, group) in enumerate(zip(report.documents, report.group_of, strict=True)):
        yield [
            document.id,
            document.doi,
            page.caption(document),
            groups[group],
            themes.get(index, ""),
        ]


def _said(trend: Trend) -> str:
    return f"distinctive of {trend.group}" if trend.group else trend.kind
