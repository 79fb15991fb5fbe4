"""Leaving out the candidates that only cut into better ones."""

from itertools import pairwise

import numpy as np

from keyspan.arrays import Bools, Ints, stable_order
from keyspan.text.candidates import Candidates


def without_fragments(
    candidates: Candidates,
    ranking: Ints,
    most: int,
    exempt: Bools | None = None,
    phrases_a_word: float = 0.5,
) -> Ints:
    """The `most` best of each document in a ranking, less the fragments of better ones.

    A fragment cuts into a better phrase wherever it occurs. A note has so few words that any
    overlap makes a fragment, and it has room for `phrases_a_word`. Of an abbreviation and
    its long form, the better stands for both.
    """
    exempt = np.zeros(len(candidates), bool) if exempt is None else exempt
    in_note = candidates.in_note[ranking]
    rooms = np.maximum(3, np.ceil(candidates.tokens.lengths * phrases_a_word))
    kept = np.append(
        _in_notes(candidates, ranking[in_note], most, exempt, rooms),
        _in_prose(candidates, ranking[~in_note], most, exempt),
    )
    return kept[stable_order(candidates.document[kept])]


def _in_notes(candidates: Candidates, ranking: Ints, most: int, exempt: Bools, rooms: Ints) -> Ints:
    """In each round, every note takes the best that it has left."""
    rounds = [ranking[:0]]
    covered, spent = np.zeros(len(candidates.tokens), bool), np.zeros(len(candidates) + 1, bool)
    while len(ranking) and len(rounds) <= most:
        best = ranking[np.diff(candidates.document[ranking], prepend=-1) != 0]
        other = candidates.other_form[best]
        spent[best] = spent[other] = True
        rows = candidates.occurrences(np.append(best, other[other >= 0]))
        start, last = candidates.start[rows], candidates.stop[rows] - 1
        covered[np.minimum(start + np.arange(candidates.longest)[:, None], last)] = True

        ranking = ranking[~spent[ranking]]
        rows, so_far = candidates.occurrences(ranking), np.cumsum(covered, dtype=np.int32)
        is_free = np.zeros(len(candidates), bool)
        untouched = so_far[candidates.start[rows] - 1] == so_far[candidates.stop[rows] - 1]
        is_free[candidates.owner[rows[untouched]]] = True
        has_room = rooms[candidates.document[ranking]] > len(rounds)
        ranking = ranking[is_free[ranking] & has_room | exempt[ranking]]
        rounds.append(best)
    return np.concatenate(rounds)


def _in_prose(candidates: Candidates, ranking: Ints, most: int, exempt: Bools) -> Ints:
    """Few of a document's candidates are looked at, and memory views give single items fastest."""
    if not len(ranking):
        return ranking
    rows = np.append(0, np.cumsum(candidates.count)).data
    in_turn = candidates.occurrences(np.arange(len(candidates)))
    start, stop = candidates.start[in_turn].data, candidates.stop[in_turn].data
    other_form = candidates.other_form.data
    is_word = (~candidates.most(candidates.stop - candidates.start > 1)).tobytes()
    is_exempt, spent = exempt.tobytes(), set[int]()
    tied = bytearray(len(candidates.tokens))  # to the token before, by a better phrase
    kept: list[int] = []
    bounds = np.flatnonzero(np.diff(candidates.document[ranking], prepend=-1, append=-1))
    for first, last in pairwise(bounds.tolist() if most else ()):
        enough = len(kept) + most
        for candidate in ranking.data[first:last]:
            row, end = rows[candidate], rows[candidate + 1]
            while row < end and (tied[start[row]] or tied[stop[row]]):
                row += 1
            if (row == end and not is_exempt[candidate]) or candidate in spent:
                continue
            kept.append(candidate)
            if len(kept) == enough:
                break
            spent.add(other := other_form[candidate])
            for form in (candidate,) if other < 0 else (candidate, other):
                for row in () if is_word[form] else range(rows[form], rows[form + 1]):
                    tied[start[row] + 1 : stop[row]] = b"\1" * (stop[row] - start[row] - 1)
    return np.array(kept, np.int64)
