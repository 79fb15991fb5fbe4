"""The report as one page that works offline."""

import json
from dataclasses import asdict, replace
from importlib.resources import files

from keyspan.document import Document
from keyspan.text.markup import plain_text
from keyspan.themes.report import Report
from keyspan.writers.page import opening

_SHOWN = 100  # documents of a theme
_CAPTION = 200


def caption(document: Document) -> str:
    return " ".join(plain_text((document.title or document.text)[: 3 * _CAPTION]).split())[
        :_CAPTION
    ]


def as_page(report: Report) -> str:
    themes = [
        asdict(replace(theme, documents=(), places=()))
        | {"documents": len(theme.places), "examples": theme.places[:_SHOWN]}
        for theme in report.themes
    ]
    shown = {example for phrase in report.phrases for example in phrase.examples}
    shown.update(place for theme in report.themes for place in theme.places[:_SHOWN])
    data = {
        "themes": themes,
        "phrases": list(map(asdict, report.phrases)),
        "links": report.links,
        "total": len(report.documents),
        "documents": {
            place: [
                caption(report.documents[place]),
                report.documents[place].doi,
                report.group_of[place],
                report.documents[place].id,
            ]
            for place in sorted(shown)
        },
        "by": report.by,
        "inTime": report.in_time,
        "groups": list(report.groups.items()),
        "leftOut": report.left_out,
    }
    style, body, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8")
        for kind in ("css", "html", "js")
    )
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f"{opening('Themes', 'en', style, script)}{body}"
        f'<script id="data" type="application/json">{inert}</script>\n'
        f"<script>{script}</script>\n</html>\n"
    )
