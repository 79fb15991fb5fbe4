"""The report as one page that works offline."""

import json
from importlib.resources import files
from typing import Any

from keyspan.document import Document
from keyspan.text.markup import plain_text
from keyspan.themes.report import CorpusPhrase, Report, Theme
from keyspan.writers.page import opening

_CAPTION = 200


def caption(document: Document) -> str:
    return " ".join(plain_text((document.title or document.text)[: 3 * _CAPTION]).split())[
        :_CAPTION
    ]


def as_values(finding: Theme | CorpusPhrase, *left_out: str) -> dict[str, Any]:
    values = {name: value for name, value in vars(finding).items() if name not in left_out}
    return values | {"trends": list(map(vars, finding.trends))}


def as_page(report: Report) -> str:
    data = {
        "themes": [
            as_values(theme, "places") | {"documents": len(theme.places), "examples": theme.places}
            for theme in report.themes
        ],
        "phrases": list(map(as_values, report.phrases)),
        "links": report.links,
        "documents": [
            [caption(document), document.doi, group, document.id]
            for document, group in zip(report.documents, report.group_of, strict=True)
        ],
        "by": report.by,
        "inTime": report.in_time,
        "groups": list(report.groups.items()),
        "leftOut": report.left_out,
    }
    style, body, *scripts = (
        files(__package__).joinpath(name).read_text("utf-8")
        for name in ("page.css", "page.html", "parts.js", "map.js", "details.js", "page.js")
    )
    script = "\n".join(scripts)
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f"{opening('Themes', 'en', style, script)}{body}"
        f'<script id="data" type="application/json">{inert}</script>\n'
        f"<script>{script}</script>\n</html>\n"
    )
