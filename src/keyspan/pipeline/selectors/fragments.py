"""Leaving out the candidates that only cut into better ones."""

from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np

from keyspan.arrays import Bools, Floats
from keyspan.text.candidates import NOTE_WORDS, Candidates


def without_fragments(
    candidates: Candidates,
    scores: Floats,
    exempt: Bools | None = None,
    barred: Bools | None = None,
    phrases_a_word: float = 0.5,
) -> Iterator[Iterator[int]]:
    """Each document's candidates, best first, less those that are fragments of better ones.

    A fragment cuts into a better phrase wherever it occurs. A note has so few words that any
    overlap makes a fragment, and it has room for `phrases_a_word`. Of an abbreviation and
    its long form, the better stands for both.
    """
    order = candidates.ranking(scores).data
    rows = np.append(candidates.first, len(candidates.start)).data
    start, stop = candidates.start.data, candidates.stop.data
    other_form = candidates.other_form.data
    is_spent = bytearray(len(candidates) if barred is None else barred.tobytes())
    # A flag for each token: in a note, that a better phrase covers it; elsewhere, that one ties
    # it to the token before.
    taken = bytearray(len(candidates.tokens))

    def unbroken(ranked: Iterable[int], length: float) -> Iterator[int]:
        is_note, room = length <= NOTE_WORDS, max(3, ceil(length * phrases_a_word))
        for candidate in ranked:
            if is_spent[candidate]:
                continue
            row, last = rows[candidate], rows[candidate + 1]
            while row < last:
                if is_note:
                    if room > 0 and 1 not in taken[start[row] : stop[row]]:
                        break
                elif not (taken[start[row]] or taken[stop[row]]):
                    break
                row += 1
            else:
                if exempt is None or not exempt[candidate]:
                    continue
            own: Iterable[int] = range(rows[candidate], last)
            if (other := other_form[candidate]) >= 0:
                is_spent[other], own = True, [*own, *range(rows[other], rows[other + 1])]
            for row in own:
                first, end = start[row] + (not is_note), stop[row]
                taken[first:end] = b"\1" * (end - first)
            room -= 1
            yield candidate

    bounds = candidates.bounds.tolist()
    for index, length in enumerate(candidates.tokens.lengths.tolist()):
        yield unbroken(order[bounds[index] : bounds[index + 1]], length)
