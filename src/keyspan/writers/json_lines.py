"""One JSON object a line, for programs. Phrases are formatted directly, which is twice as fast."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from itertools import repeat
from json.encoder import encode_basestring as quoted
from typing import TextIO

import numpy as np

from keyspan.arrays import Array, Ints, distinct
from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import PhraseColumns
from keyspan.writers import Layout

_FIELDS = np.array([f'{{"field": "{field}", "start": ' for field in ("title", "text")], object)
_SELECTED = np.array(
    [f', "present": true, "selected": {selected}, "spans": [' for selected in ("false", "true")],
    object,
)
_STEPS = 10_000  # from a score of 0 to one of 1
_encode = json.JSONEncoder(ensure_ascii=False, default=str).encode


def write(lines: Iterable[str], stream: TextIO, layout: Layout) -> None:
    stream.writelines(lines)


def as_line(document: Document, keyphrases: list[Keyphrase], layout: Layout) -> str:
    return _line(document, map(_explained if layout.explain else _keyphrase, keyphrases), layout)


def as_lines(documents: Sequence[Document], found: PhraseColumns, layout: Layout) -> str:
    """As `as_line` for each document, in a fifth of the time."""
    rows = _rows(found)
    for row, variant in found.variant.items():
        rows[row] = f'{rows[row][:-1]}, "variants": [{quoted(variant)}]}}'
    for row, keyphrase in found.amended.items():
        rows[row] = _explained(keyphrase) if layout.explain else _keyphrase(keyphrase)
    if layout.include_text or layout.keep_fields:
        return "".join(map(_line, documents, map(rows.__getitem__, found.rows), repeat(layout)))
    lines = [
        f'{{"id": {quoted(document.id)}, "keyphrases": [{", ".join(rows[own])}]}}\n'
        for document, own in zip(documents, found.rows, strict=True)
    ]
    return _unbroken("".join(lines))


def _rows(found: PhraseColumns) -> list[str]:
    """A table of pieces has a line for each span, and a phrase's first also opens the phrase."""
    pieces, first = np.empty((len(found.start), 8), object), found.bounds[:-1]
    pieces[:, :3], pieces[:, 5], pieces[:, 7] = "", ', "end": ', "}, "
    names = map(quoted, found.phrase), map(quoted, found.lemma or found.phrase)
    pieces[first, 0] = np.array(list(map(', "lemma": '.join, zip(*names, strict=True))), object)
    pieces[first, 1] = _scores()[np.rint(found.score * _STEPS).astype(int)]
    pieces[first, 2] = _SELECTED[found.selected.astype(int)]
    pieces[:, 3] = _FIELDS[found.in_text.astype(int)]
    pieces[:, 4:7:2] = _numerals(np.transpose([found.start, found.end]))
    pieces[found.bounds[1:] - 1, 7] = '}]}\n{"phrase": '
    return ('{"phrase": ' + "".join(pieces.ravel().tolist())).split("\n")


@cache
def _scores() -> Array:
    return np.array([f', "score": {step / _STEPS}' for step in range(_STEPS + 1)], object)


def _numerals(numbers: Ints) -> Array:
    places, which = distinct(numbers.ravel())
    numerals = np.array(list(map(repr, numbers.take(places).tolist())), object)
    return numerals[which].reshape(numbers.shape)


def _line(document: Document, keyphrases: Iterable[str], layout: Layout) -> str:
    given = layout.columns(document).items()
    columns = ", ".join(f"{quoted(name)}: {_encode(_plain(value))}" for name, value in given)
    return _unbroken(f'{{{columns}, "keyphrases": [{", ".join(keyphrases)}]}}\n')


def line(values: Mapping[str, object]) -> str:
    return _unbroken(_encode(values) + "\n")


def _unbroken(text: str) -> str:
    """Some programs split lines at these too."""
    return text.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _keyphrase(keyphrase: Keyphrase) -> str:
    named = "" if keyphrase.label is None else f', "label": {quoted(keyphrase.label)}'
    if named or keyphrase.type:
        named += f', "type": {_encode(keyphrase.type)}'
    if keyphrase.uri:
        named += f', "uri": {quoted(keyphrase.uri)}'
    if keyphrase.negated:
        named += ', "negated": true'
    if keyphrase.variants:
        named += f', "variants": {_encode(keyphrase.variants)}'
    spans = ", ".join(map(_span, keyphrase.spans))
    return (
        f'{{"phrase": {quoted(keyphrase.phrase)}, "lemma": {_encode(keyphrase.lemma)}, '
        f'"score": {keyphrase.score}, '
        f'"present": {"true" if keyphrase.present else "false"}, '
        f'"selected": {"true" if keyphrase.selected else "false"}, "spans": [{spans}]{named}}}'
    )


def _explained(keyphrase: Keyphrase) -> str:
    return f'{_keyphrase(keyphrase)[:-1]}, "why": {_encode(list(map(asdict, keyphrase.why)))}}}'


def _span(span: Span) -> str:
    page = "" if span.page is None else f', "page": {span.page}'
    return f'{{"field": "{span.field}", "start": {span.start}, "end": {span.end}{page}}}'


def _plain(value: object) -> object:
    """JSON has no NaN."""
    return None if isinstance(value, float) and not math.isfinite(value) else value
