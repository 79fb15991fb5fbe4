"""One JSON object a line, for programs."""

import json
from typing import Any, TextIO

from keyspan.document import Keyphrase, Span
from keyspan.writers import Layout, Results

# Some programs split lines at these too.
_LINE_ENDS = str.maketrans({end: f"\\u{ord(end):04x}" for end in "\x85\u2028\u2029"})


def write(results: Results, stream: TextIO, layout: Layout) -> None:
    for document, keyphrases in results:
        record: dict[str, Any] = {"id": document.id}
        if layout.include_text:
            record |= {"title": document.title, "text": document.text}
        record["keyphrases"] = [_keyphrase(keyphrase) for keyphrase in keyphrases]
        line = json.dumps(record, ensure_ascii=False)
        stream.write((line if line.isascii() else line.translate(_LINE_ENDS)) + "\n")


def _keyphrase(keyphrase: Keyphrase) -> dict[str, Any]:
    return {
        "phrase": keyphrase.phrase,
        "score": keyphrase.score,
        "present": keyphrase.present,
        "selected": keyphrase.selected,
        "spans": [_span(span) for span in keyphrase.spans],
    }


def _span(span: Span) -> dict[str, Any]:
    return {"field": span.field, "start": span.start, "end": span.end}
