"""A result as one line and back, for the formats that are made from all results together."""

import json
from collections.abc import Iterable
from itertools import starmap

from keyspan.document import Document, Keyphrase, Reason, Span
from keyspan.writers import Layout, Results


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    found = [
        [
            [keyphrase.phrase, keyphrase.score, keyphrase.present, keyphrase.selected],
            [[span.field, span.start, span.end] for span in keyphrase.spans],
            [
                keyphrase.label,
                keyphrase.type,
                keyphrase.variants,
                keyphrase.negated,
                keyphrase.uri,
                keyphrase.lemma,
            ],
            [[reason.feature, reason.effect] for reason in keyphrase.why],
        ]
        for keyphrase in keyphrases
    ]
    fields = dict(document.fields) if layout.keep_fields else {}
    return (
        json.dumps([document.text, document.id, document.title, fields, found], default=str) + "\n"
    )


def results_of(lines: Iterable[str]) -> Results:
    for text, name, title, fields, found in map(json.loads, lines):
        keyphrases = [
            Keyphrase(
                phrase,
                score,
                present,
                selected,
                tuple(starmap(Span, spans)),
                label,
                kind,
                tuple(starmap(Reason, why)),
                tuple(variants),
                *more,
            )
            for (phrase, score, present, selected), spans, (
                label,
                kind,
                variants,
                *more,
            ), why in found
        ]
        yield Document(text, name, title, fields=fields), keyphrases
