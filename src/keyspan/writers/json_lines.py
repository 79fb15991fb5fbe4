"""One JSON object a line, for programs. Phrases are formatted directly, which is twice as fast."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import repeat
from json.encoder import encode_basestring as quoted
from typing import TextIO

from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import PhraseColumns
from keyspan.writers import Layout

# Some programs split lines at these too.
_LINE_ENDS = str.maketrans({end: f"\\u{ord(end):04x}" for end in "\x85\u2028\u2029"})
_number = lru_cache(maxsize=1 << 14, typed=True)(
    str
)  # rounded scores repeat, and are slow to write
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    stream.writelines(lines)


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    return _line(document, map(_explained if layout.explain else _keyphrase, keyphrases), layout)


def as_lines(documents: Sequence[Document], found: PhraseColumns, layout: Layout) -> Iterator[str]:
    """As `as_line` for each document, in a third of the time."""
    spans = [
        f'{{"field": "{field}", "start": {start}, "end": {end}}}'
        for field, start, end in zip(
            found.span_field, found.span_start, found.span_end, strict=True
        )
    ]
    columns = map(quoted, found.phrase), map(_number, found.score), found.selected, found.spans
    rows = [
        f'{{"phrase": {phrase}, "score": {score}, "present": true, '
        f'"selected": {"true" if selected else "false"}, "spans": [{", ".join(spans[own])}]}}'
        for phrase, score, selected, own in zip(*columns, strict=True)
    ]
    for row, one in found.amended.items():
        rows[row] = _explained(one) if layout.explain else _keyphrase(one)
    return map(_line, documents, map(rows.__getitem__, found.rows), repeat(layout))


def _line(document: Document, keyphrases: Iterable[str], layout: Layout) -> str:
    columns = f'"id": {quoted(document.id)}'
    if layout.include_text or layout.keep_fields:
        given = layout.columns(document).items()
        columns = ", ".join(f"{quoted(name)}: {_encode(_plain(value))}" for name, value in given)
    found = ", ".join(keyphrases)
    return _ended(f'{{{columns}, "keyphrases": [{found}]}}')


def line(values: Mapping[str, object]) -> str:
    return _ended(_encode(values))


def _ended(text: str) -> str:
    return (text if text.isascii() else text.translate(_LINE_ENDS)) + "\n"


def _keyphrase(one: Keyphrase) -> str:
    named = "" if one.label is None else f', "label": {quoted(one.label)}'
    if named or one.type:
        named += f', "type": {_encode(one.type)}'
    if one.lemma:
        named += f', "lemma": {quoted(one.lemma)}'
    if one.uri:
        named += f', "uri": {quoted(one.uri)}'
    if one.negated:
        named += ', "negated": true'
    if one.variants:
        named += f', "variants": {_encode(one.variants)}'
    spans = ", ".join(map(_span, one.spans))
    return (
        f'{{"phrase": {quoted(one.phrase)}, "score": {_number(one.score)}, '
        f'"present": {"true" if one.present else "false"}, '
        f'"selected": {"true" if one.selected else "false"}, "spans": [{spans}]{named}}}'
    )


def _explained(one: Keyphrase) -> str:
    return f'{_keyphrase(one)[:-1]}, "why": {_encode(list(map(asdict, one.why)))}}}'


def _span(span: Span) -> str:
    page = "" if span.page is None else f', "page": {span.page}'
    return f'{{"field": "{span.field}", "start": {span.start}, "end": {span.end}{page}}}'


def _plain(value: object) -> object:
    """JSON has no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
