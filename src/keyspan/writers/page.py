"""One self-contained HTML page: documents with their phrases marked, and a chart to filter by."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from html import escape
from importlib.resources import files
from typing import TextIO

from keyspan.document import Document, Field, Keyphrase
from keyspan.text.same_term import term_key, term_name
from keyspan.writers import Layout, reasons, staging

_BARS = 25

as_line = staging.as_line


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    stream.write(opening("Keyphrases", layout.language, style, script) + "<main>\n")
    index, count = _Index(layout.language), 0
    for document, keyphrases in staging.results_of(lines):
        numbered = [(index.add(keyphrase), keyphrase) for keyphrase in keyphrases]
        stream.write(article(document, numbered, _about(document, layout)))
        count += 1
    stream.write(
        f'</main>\n<aside>\n<h1>Keyphrases</h1>\n<p role="status"><span id="shown">{count:,}</span>'
        f' of {count:,} documents <button id="all" hidden>Show all</button></p>\n'
        f"<h2>Most frequent, by documents</h2>\n{''.join(index.bars())}</aside>\n"
        f"<script>{script}</script>\n</html>\n"
    )


def opening(title: str, language: str, style: str, script: str) -> str:
    """Of a page that can run no other script, and fetch nothing."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    return (
        f'<!doctype html>\n<html lang="{language}">\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>\n{style}</style>\n"
    )


class _Index:
    """Numbers the corpus's distinct phrases, and counts their documents."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._numbers: dict[str, int] = {}
        self._spellings: dict[int, Counter[str]] = defaultdict(Counter)
        self._counts: Counter[int] = Counter()

    def add(self, keyphrase: Keyphrase) -> int:
        key = keyphrase.label or term_key(keyphrase.lemma or keyphrase.phrase, self._language)
        number = self._numbers.setdefault(key, len(self._numbers))
        self._spellings[number][keyphrase.label or keyphrase.phrase] += 1
        self._counts[number] += 1
        return number

    def bars(self) -> Iterator[str]:
        top = self._counts.most_common(_BARS)
        for number, count in top:
            share, name = count / top[0][1], term_name(self._spellings[number], self._language)
            yield (
                f'<button class="bar" data-phrase="{number}" style="--share:{share:.1%}">'
                f"<span>{escape(name)}</span> <span>{count:,}</span></button>\n"
            )


def _about(document: Document, layout: Layout) -> list[str]:
    about = [document.id]
    if layout.keep_fields:
        about += [
            f"{name}: {value}"
            for name, value in document.fields.items()
            if value not in (None, "", document.id, document.title, document.text)
        ]
    return about


def article(document: Document, numbered: list[tuple[int, Keyphrase]], about: list[str]) -> str:
    title = f"<h2>{_marked(document, 'title', numbered)}</h2>" if document.title else ""
    present, absent = (
        "".join(
            _chip(number, keyphrase)
            for number, keyphrase in numbered
            if keyphrase.present == wanted
        )
        for wanted in (True, False)
    )
    return (
        f'<article><div><p class="about">{escape(" · ".join(about))}</p>{title}'
        f'<p class="text" dir="auto">{_marked(document, "text", numbered)}</p></div>'
        f'<div class="phrases">{present}{absent and "<h3>Not in the text</h3>"}{absent}</div>'
        "</article>\n"
    )


def _chip(number: int, keyphrase: Keyphrase) -> str:
    kind = "absent" if not keyphrase.present else "selected" if keyphrase.selected else "weak"
    note = keyphrase.type or ("" if keyphrase.label else f"{keyphrase.score:.2f}")
    note += " (negated)" * keyphrase.negated
    why = f' title="{escape(reasons(keyphrase))}"' if keyphrase.why else ""
    return (
        f'<button class="{kind}" data-phrase="{number}"{why}>'
        f"{escape(keyphrase.label or keyphrase.phrase)} <small>{escape(note)}</small></button> "
    )


def _marked(document: Document, field: Field, numbered: list[tuple[int, Keyphrase]]) -> str:
    """The field's text with its phrases marked. Marks nest, so one that crosses another is cut."""
    text = getattr(document, field)
    spans = sorted(
        (span.start, -span.end, number, keyphrase.selected)
        for number, keyphrase in numbered
        for span in keyphrase.spans
        if span.field == field
    )
    pieces: list[str] = []
    done, open_ends = 0, [len(text)]
    spans.append((len(text), 0, -1, False))
    while spans:
        start, negative_end, number, selected = heappop(spans)
        while len(open_ends) > 1 and open_ends[-1] <= start:
            pieces += [escape(text[done : open_ends[-1]]), "</mark>"]
            done = open_ends.pop()
        if number >= 0:
            end = min(-negative_end, open_ends[-1])
            if end < min(-negative_end, len(text)):
                heappush(spans, (end, negative_end, number, selected))
            kind = "selected" if selected else "weak"
            pieces += [escape(text[done:start]), f'<mark class="{kind}" data-phrase="{number}">']
            done = start
            open_ends.append(end)
    return "".join([*pieces, escape(text[done:])])
