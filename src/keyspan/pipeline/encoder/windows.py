"""Documents as windows of word pieces, with the place of each candidate's occurrences in them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from keyspan.arrays import Ints
from keyspan.text.candidates import Candidates
from keyspan.text.language import Kind
from keyspan.text.tokens import Tokens, before

WINDOW = 384  # pieces
_LEAD = 32  # a document's first pieces, which each later window repeats so that it knows the topic
_PIECES_A_WORD = 16


class Window(NamedTuple):
    """All but `pieces` have the shape (occurrences,)."""

    pieces: Ints
    first: Ints
    last: Ints
    candidate: Ints


def windows(candidates: Candidates, tokenizer: Any, size: int = WINDOW) -> Iterator[list[Window]]:
    """Each document's windows. `tokenizer` is one of the `tokenizers` library."""
    tokens = candidates.tokens
    opening, *_, closing = tokenizer.encode("").ids
    of_token = _pieces(tokens, tokenizer, closing)
    pieces = np.fromiter(chain.from_iterable(of_token), np.int64)
    starts = np.cumsum([0, *map(len, of_token)])
    order = np.argsort(candidates.start, kind="stable")
    first, stop = starts[candidates.start[order]], starts[candidates.stop[order]]
    sentences = starts[1:][tokens.kind >= Kind.FULL_STOP]
    bounds = starts[np.searchsorted(tokens.document, np.arange(len(tokens.documents) + 1))]
    for begin, end in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
        own, lead, start = [], [opening], begin
        while start < end:
            cut = start + size - len(lead) - 1
            if cut < end:
                sentence = int(sentences[np.searchsorted(sentences, cut, "right") - 1])
                cut = sentence if (start + cut) // 2 < sentence <= cut else cut
            cut = min(cut, end)
            rows = slice(*np.searchsorted(first, [start, cut]))
            shift = len(lead) - start
            own.append(
                Window(
                    np.concatenate([lead, pieces[start:cut], [closing]]),
                    first[rows] + shift,
                    np.clip(stop[rows] - 1, first[rows], cut - 1) + shift,
                    candidates.owner[order[rows]],
                )
            )
            lead, start = [opening, *pieces[begin:][: min(_LEAD, size // 4)].tolist(), closing], cut
        yield own


def _pieces(tokens: Tokens, tokenizer: Any, separator: int) -> list[Sequence[int]]:
    """From the analyser's tokens, so that markup and wrapped lines change nothing."""
    is_last = np.diff(tokens.field, append=-1) != 0
    is_edge = is_last | before(is_last)
    words = [
        "" if edge else " -"[joined] + tokens.spelling(at, at + 1)
        for at, (edge, joined) in enumerate(zip(is_edge, tokens.joined.tolist(), strict=True))
    ]
    known = {
        word: tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False).ids
        for word in set(words)
    }
    pieces: list[Sequence[int]] = [known[word][:_PIECES_A_WORD] for word in words]
    for at in np.flatnonzero(is_last & tokens.in_title & ~before(is_edge)).tolist():
        pieces[at] = [separator]
    return pieces
