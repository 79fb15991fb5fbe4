"""One JSON object a line, for programs."""

import json
import math
from collections.abc import Mapping
from typing import Any, TextIO

from keyspan.document import Document, Keyphrase, Span
from keyspan.writers import Layout, Results

# Some programs split lines at these too.
_LINE_ENDS = str.maketrans({end: f"\\u{ord(end):04x}" for end in "\x85\u2028\u2029"})


def write(results: Results, stream: TextIO, layout: Layout) -> None:
    for document, keyphrases in results:
        stream.write(line(record(document, keyphrases, layout)))


def record(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> dict[str, object]:
    columns = {name: _plain(value) for name, value in layout.columns(document).items()}
    return columns | {"keyphrases": [_keyphrase(keyphrase) for keyphrase in keyphrases]}


def line(values: Mapping[str, object]) -> str:
    text = json.dumps(values, ensure_ascii=False, default=str)
    return (text if text.isascii() else text.translate(_LINE_ENDS)) + "\n"


def _keyphrase(keyphrase: Keyphrase) -> dict[str, Any]:
    item = {
        "phrase": keyphrase.phrase,
        "score": keyphrase.score,
        "present": keyphrase.present,
        "selected": keyphrase.selected,
        "spans": [_span(span) for span in keyphrase.spans],
    }
    if keyphrase.label is not None:
        item |= {"label": keyphrase.label, "type": keyphrase.type}
    return item


def _span(span: Span) -> dict[str, Any]:
    place = {"field": span.field, "start": span.start, "end": span.end}
    return place if span.page is None else place | {"page": span.page}


def _plain(value: object) -> object:
    """JSON has no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
