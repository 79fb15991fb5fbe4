"""Finding given phrases in documents, whatever their case, endings or hyphens."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from keyspan.document import Document, Field, Span
from keyspan.text.candidates import Candidates
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, Tokens, phrase_keys
from keyspan.text.words import fold

_ONLY_WORDS = re.compile(r"[\w\s'’/+#‐‑–-]*")


def most_tokens(phrases: Iterable[str]) -> int:
    """A hyphenated phrase can stand in a text as several words, with marks between them."""
    return max((1 + 2 * len(re.findall(r"\w+", phrase)) for phrase in phrases), default=0)


def matches(tokens: Tokens, keys: Array, longest: int) -> list[tuple[int, int, int]]:
    """Start, stop and key. Punctuation adds nothing to a key, so the caller must check it."""
    edge = (tokens.key != 0) | np.isin(tokens.kind, (Kind.OPENING, Kind.CLOSING, Kind.DROPPED))
    field = 2 * tokens.document + tokens.in_title
    found = []
    key, alive = np.zeros(len(tokens), np.uint64), edge
    for last in range(longest):
        key = key * np.roll(tokens.scale, -last) + np.roll(tokens.key, -last)
        alive = alive & (np.roll(field, -last) == field)
        for start in np.flatnonzero(alive & np.roll(edge, -last) & np.isin(key, keys)).tolist():
            found.append((start, start + last + 1, int(key[start])))
    return sorted(found, key=lambda match: (match[0], -match[1]))


def span_of(tokens: Tokens, start: int, stop: int) -> Span:
    field: Field = "title" if tokens.in_title[start] else "text"
    return Span(field, int(tokens.start[start]), int(tokens.end[stop - 1]))


def spans_of(candidates: Candidates, index: int) -> list[Span]:
    rows = range(candidates.first[index], candidates.first[index] + candidates.count[index])
    return [span_of(candidates.tokens, candidates.start[row], candidates.stop[row]) for row in rows]


def locate(
    documents: Sequence[Document], phrases: Sequence[Sequence[str]], language: str
) -> list[dict[str, list[Span]]]:
    """For each document, those of its own phrases that stand in it, by first occurrence."""
    tokens = Tokens(documents, language)
    wanted: dict[tuple[int, int], list[str]] = defaultdict(list)
    for index, own in enumerate(phrases):
        distinct = list(dict.fromkeys(own))
        for phrase, key in zip(distinct, phrase_keys(distinct, language).tolist(), strict=True):
            wanted[index, key].append(phrase)
    keys = np.array([key for _, key in wanted if key], np.uint64)
    longest = most_tokens(phrase for own in phrases for phrase in own)
    found: list[dict[str, list[Span]]] = [{} for _ in documents]
    for start, stop, key in matches(tokens, keys, longest):
        index = int(tokens.document[start])
        for phrase in wanted.get((index, key), ()):
            spelling = tokens.spelling(start, stop)
            plain = tokens.key[start:stop].all() or _ONLY_WORDS.fullmatch(spelling)
            if (plain and _ONLY_WORDS.fullmatch(phrase)) or _tight(spelling) == _tight(phrase):
                found[index].setdefault(phrase, []).append(span_of(tokens, start, stop))
    return found


def _tight(text: str) -> str:
    return "".join(fold(text).split())
