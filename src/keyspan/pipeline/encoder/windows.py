"""Documents as windows of word pieces, with the place of each candidate's occurrences in them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from keyspan.arrays import Ints
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.token_pattern import UNSPACED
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


class _Pieces(NamedTuple):
    """A batch's word pieces, and for each token the range of those that cover it."""

    ids: Ints
    first: Ints
    stop: Ints


def windows(
    candidates: Candidates, tokenizer: Any, size: int = WINDOW, always_spaced: bool = False
) -> Iterator[list[Window]]:
    """Yield each document's windows. `tokenizer` is one of the `tokenizers` library."""
    tokens = candidates.tokens
    opening, *_, closing = tokenizer.encode("").ids
    pieces, first_piece, stop_piece = _pieces(tokens, tokenizer, closing, always_spaced)
    order = np.argsort(candidates.start, kind="stable")
    first, stop = first_piece[candidates.start[order]], stop_piece[candidates.stop[order] - 1]
    sentences = stop_piece[tokens.kind >= Kind.FULL_STOP]
    first_tokens = np.searchsorted(tokens.document, np.arange(len(tokens.documents) + 1))
    bounds = np.append(0, stop_piece)[first_tokens]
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


def _pieces(tokens: Tokens, tokenizer: Any, separator: int, always_spaced: bool) -> _Pieces:
    """Encode the analyser's tokens, so that markup and wrapped lines change nothing.

    Tokens with no space between them are encoded together, as the tokenizer met them in training.
    """
    is_last = np.diff(tokens.field, append=-1) != 0
    is_edge = is_last | before(is_last)  # the full stops around each title and text
    ends_title = is_last & tokens.in_title & ~before(is_edge)
    words = [
        "" if is_edge[token] else "-" * joined + tokens.spelling(token, token + 1)
        for token, joined in enumerate(tokens.joined.tolist())
    ]
    touches_previous = np.zeros(len(tokens), bool)
    if not always_spaced:
        is_unspaced = np.array(
            [not word.isascii() and bool(UNSPACED.search(word)) for word in words]
        )
        touches_previous = tokens.joined | (tokens.start <= before(tokens.end))
        touches_previous |= is_unspaced & before(is_unspaced)
        touches_previous &= ~is_edge & ~before(is_edge)

    encode = cache(partial(_encode_together, tokenizer))
    ids: list[int] = []
    bounds: list[tuple[int, int]] = []
    for start, stop in pairwise([*np.flatnonzero(~touches_previous).tolist(), len(tokens)]):
        if is_edge[start]:
            chunk_ids = [separator] if ends_title[start] else []
            chunk_bounds = [(0, len(chunk_ids))]
        else:
            chunk_ids, chunk_bounds = encode(tuple(words[start:stop]))
        bounds += [(len(ids) + first, len(ids) + end) for first, end in chunk_bounds]
        ids += chunk_ids
    return _Pieces(np.array(ids, np.int64), *np.array(bounds, np.int64).T)


def _encode_together(
    tokenizer: Any, words: Sequence[str]
) -> tuple[list[int], list[tuple[int, int]]]:
    """Return the pieces of adjoining words, and the range of pieces that covers each word."""
    space = "" if words[0].startswith("-") and len(words[0]) > 1 else " "
    text = (space + "".join(words)).encode(errors="replace").decode()
    encoded = tokenizer.encode(text, add_special_tokens=False)
    offsets, word_ends = encoded.offsets, list(accumulate(map(len, words), initial=len(space)))[1:]
    piece_ids, piece_starts = encoded.ids, [start for start, _ in offsets]
    ids: list[int] = []
    bounds, piece = [], 0
    for word, word_end in zip(words, word_ends, strict=True):
        # One piece may run on from the word before.
        shares_a_piece = bool(ids) and offsets[piece - 1][1] > word_end - len(word)
        first, stop = len(ids) - shares_a_piece, bisect_left(piece_starts, word_end, piece)
        ids += piece_ids[piece:stop][:_PIECES_A_WORD]
        bounds.append((first, len(ids)))
        piece = stop
    return ids, bounds
