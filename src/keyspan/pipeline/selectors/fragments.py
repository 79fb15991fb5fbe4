"""Leaving out the candidates that only cut into better ones."""

from collections.abc import Iterable, Iterator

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
    ranking = candidates.ranking(scores)
    if barred is not None:
        ranking = ranking[~barred[ranking]]
    rows = np.append(candidates.first, len(candidates.start)).data
    start, stop = candidates.start.data, candidates.stop.data
    other_form = candidates.other_form.data
    spent: set[int] = set()
    # A flag for each token: in a note, that a better phrase covers it; elsewhere, that one ties
    # it to the token before.
    taken = bytearray(len(candidates.tokens))
    is_exempt = bytes(len(candidates)) if exempt is None else exempt.tobytes()

    def unbroken(ranked: Iterable[int], is_note: bool, room: int) -> Iterator[int]:
        for candidate in ranked:
            row, last = rows[candidate], rows[candidate + 1]
            while row < last:
                if is_note:
                    if room > 0 and taken.find(1, start[row], stop[row]) < 0:
                        break
                elif not (taken[start[row]] or taken[stop[row]]):
                    break
                row += 1
            if (row == last and not is_exempt[candidate]) or candidate in spent:
                continue
            own: Iterable[int] = range(rows[candidate], last)
            if (other := other_form[candidate]) >= 0:
                spent.add(other)
                own = [*own, *range(rows[other], rows[other + 1])]
            for row in own:
                first, end = start[row] + (not is_note), stop[row]
                taken[first:end] = b"\1" * (end - first)
            room -= 1
            yield candidate
            if is_note and not room and exempt is None:
                return

    lengths = candidates.tokens.lengths
    rooms = np.maximum(3, np.ceil(lengths * phrases_a_word)).astype(int).tolist()
    bounds = np.searchsorted(candidates.document[ranking], np.arange(len(lengths) + 1)).tolist()
    rankings = map(ranking.data.__getitem__, map(slice, bounds, bounds[1:]))
    return map(unbroken, rankings, (lengths <= NOTE_WORDS).tolist(), rooms)
