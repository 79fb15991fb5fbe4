"""Pairs of a word and a term that it could misspell or abbreviate, going by letters alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import cdist

from keyspan.arrays import Ints

_ROWS_AT_ONCE = 1000


def most_typos(word: str) -> int:
    return 0 if len(word) < 3 else 1 if len(word) < 6 else 2


def lookalikes(words: Sequence[str], terms: Sequence[str]) -> Ints:
    """Rows of a word's index and a term's: the word has a few typos, or leaves letters out."""
    found = [np.empty((0, 2), np.int64), *_typos(words, terms), *_shortenings(words, terms)]
    return np.unique(np.concatenate(found), axis=0)


def phrase_forms(phrase: Sequence[str]) -> set[str]:
    """How a phrase is run together: "rh" and "righthand"; "aircon" for "air conditioner"."""
    first, last = "".join(phrase[:-1]), phrase[-1]
    forms = {"".join(word[0] for word in phrase), first + last}
    if len(phrase) == 2:
        forms |= {first[0] + last, *(first + last[:cut] for cut in range(3, len(last)))}
    return forms


def _typos(words: Sequence[str], terms: Sequence[str]) -> Iterator[Ints]:
    for start in range(0, len(words), _ROWS_AT_ONCE):
        part = words[start : start + _ROWS_AT_ONCE]
        distance = cdist(part, terms, scorer=OSA.distance, score_cutoff=2, dtype=np.int8)
        allowed = np.array([most_typos(word) for word in part], np.int8)
        yield np.argwhere(distance <= allowed[:, None]) + np.array([start, 0])


def _shortenings(words: Sequence[str], terms: Sequence[str]) -> Iterator[Ints]:
    initials: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, spellings in enumerate((words, terms)):
        for index, spelling in enumerate(spellings):
            initials[spelling[0]][side].append(index)
    for rows, columns in initials.values():
        if rows and columns:
            short, long = [words[row] for row in rows], [terms[column] for column in columns]
            shared = cdist(short, long, scorer=LCSseq.similarity, dtype=np.int8)
            row, column = np.nonzero(shared == np.array([len(word) for word in short])[:, None])
            yield np.stack([np.array(rows)[row], np.array(columns)[column]], axis=1)
