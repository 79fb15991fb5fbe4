"""The ten statistics of equations 9 to 18, from sparse counts of a corpus's noun phrases."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Self
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, hstack

from keyspan.arrays import Array, Arrays, Floats, Hashes, Ints, Keys, prefixed, under
from keyspan.corpus.table import Table

# The paper's subscripts: Φ is the phrase as it stands, Λ its words wherever they stand.
NAMES = (
    *("tf_phrase", "llift_words", "df_words", "df_phrase", "idf_words", "idf_phrase"),
    *("ldlift_phrase", "ldlift_words", "tfidf_words", "tfidf_phrase"),
)
WORDING = (
    *("how often it occurs", "how much it is a fixed phrase in the corpus"),
    *("how rare its words are together", "how rare it is") * 2,
    *("how much more often it occurs than its words suggest",) * 2,
    *("its frequency times its rarity",) * 2,
)
_LONGEST_PART = 12  # words; a longer chunk is a table, and counts only as itself
_ROWS_AT_ONCE = 500

Frequencies = Mapping[str, int]  # how often a document has each noun phrase


@dataclass(frozen=True)
class NounPhraseCounts:
    phrases: (
        Table  # for a run of words: documents with it as a noun phrase; noun phrases holding it
    )
    words: Hashes  # the sorted hashes that number the rows of `occurs`
    occurs: csr_array  # words by documents
    total: int  # noun phrases
    members: Keys  # a fingerprint of each counted document

    @classmethod
    def of(cls, documents: Sequence[Frequencies]) -> Self:
        whole: Counter[str] = Counter()
        holding: Counter[str] = Counter()
        words = []
        for frequencies in documents:
            whole.update(frequencies.keys())
            holding.update(_holding(frequencies))
            words.append(
                np.unique(_hashes(word for phrase in frequencies for word in phrase.split()))
            )
        vocabulary, row = np.unique(np.concatenate([_hashes([]), *words]), return_inverse=True)
        column = np.repeat(np.arange(len(words)), [len(own) for own in words])
        columns = [np.array([counts[part] for part in holding]) for counts in (whole, holding)]
        return cls(
            Table.count(_hashes(holding), columns),
            vocabulary,
            # The row past the last word stands for every unknown word.
            csr_array(
                (np.ones(len(row), np.int16), (row, column)), (len(vocabulary) + 1, len(words))
            ),
            sum(sum(frequencies.values()) for frequencies in documents),
            np.array([_fingerprint(frequencies) for frequencies in documents], np.uint64),
        )

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        words = np.unique(np.concatenate([part.words for part in parts]))
        columns = []
        for part in parts:
            sizes = np.zeros(len(words) + 2, np.int64)
            sizes[np.searchsorted(words, part.words) + 1] = np.diff(part.occurs.indptr)[:-1]
            cells = (part.occurs.data, part.occurs.indices, np.cumsum(sizes))
            columns.append(csr_array(cells, (len(words) + 1, len(part.members))).tocsc())
        return cls(
            Table.merge([part.phrases for part in parts]),
            words,
            hstack(columns, format="csc").tocsr(),
            sum(part.total for part in parts),
            np.concatenate([part.members for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.phrases)

    def pruned(self, least: int) -> Self:
        """A phrase that is forgotten counts as seen once."""
        return replace(self, phrases=self.phrases.where(self.phrases.counts[:, 1] >= least))

    def statistics(self, frequencies: Frequencies) -> Floats:
        """Shape (phrases, NAMES). A document that the counts lack is counted in."""
        if not frequencies:
            return np.zeros((0, len(NAMES)))
        new = _fingerprint(frequencies) not in self._members
        own = _holding(frequencies) if new else Counter()
        documents = len(self.members) + new
        total = self.total + new * sum(frequencies.values())
        words = [word for phrase in frequencies for word in phrase.split()]
        owner = np.repeat(
            np.arange(len(frequencies)), [phrase.count(" ") + 1 for phrase in frequencies]
        )
        row = self._rows(_hashes(words))

        def log_share_holding(parts: Sequence[str]) -> Floats:
            holding = self.phrases[_hashes(parts)][1] + [own[part] for part in parts]
            return np.log2(np.maximum(holding, 1) / total)

        count = np.array(list(frequencies.values()))
        tf = count / count.max()
        llift = log_share_holding(list(frequencies)) - np.bincount(owner, log_share_holding(words))
        df_words = (self._documents_with_all(owner, row) + new) / documents
        df_phrase = np.maximum(self.phrases[_hashes(frequencies)][0].astype(float) + new, 1)
        df_phrase /= documents
        idf_words, idf_phrase = np.log2(1 / df_words), np.log2(1 / df_phrase)
        with_word = self.occurs.indptr[row + 1] - self.occurs.indptr[row]
        if_independent = np.bincount(owner, np.log2(documents / (with_word + new)))
        columns = [
            *(tf, llift, df_words, df_phrase, idf_words, idf_phrase),
            *(
                if_independent - idf_phrase,
                if_independent - idf_words,
                tf * idf_words,
                tf * idf_phrase,
            ),
        ]
        # Rounding makes values that are equal on paper equal here, and in an exported table.
        return np.stack(columns, axis=1).round(8) + 0.0

    @cached_property
    def _members(self) -> frozenset[int]:
        return frozenset(self.members.tolist())

    def _rows(self, hashes: Hashes) -> Ints:
        row = np.searchsorted(self.words, hashes)
        return np.where(np.append(self.words, 0)[row] == hashes, row, len(self.words))

    def _documents_with_all(self, owner: Ints, row: Ints) -> Floats:
        sizes = np.bincount(owner)
        shape = (len(sizes), self.occurs.shape[0])
        wanted = csr_array((np.ones(len(row), np.int16), (owner, row)), shape)
        counts = []
        for start in range(0, len(sizes), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            held = (wanted[block] @ self.occurs).tocoo()
            complete = held.data == sizes[block][held.row]
            counts.append(np.bincount(held.row, complete, held.shape[0]))
        return np.concatenate(counts)

    def to_arrays(self) -> dict[str, Array]:
        return prefixed("counts.phrases", self.phrases.to_arrays()) | {
            "counts.words": self.words,
            "counts.documents": self.occurs.indices,
            "counts.bounds": self.occurs.indptr,
            "counts.total": np.array(self.total),
            "counts.members": self.members,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        words, documents, bounds, total, members = (
            arrays[f"counts.{name}"]
            for name in ("words", "documents", "bounds", "total", "members")
        )
        cells = (np.ones(len(documents), np.int16), documents, bounds)
        occurs = csr_array(cells, (len(words) + 1, len(members)))
        return cls(
            Table.from_arrays(under("counts.phrases", arrays)), words, occurs, int(total), members
        )


def _holding(frequencies: Frequencies) -> Counter[str]:
    """For each run of words, the document's noun phrases that hold it."""
    holding: Counter[str] = Counter()
    for phrase, count in frequencies.items():
        for part in {phrase, *_parts(phrase.split())}:
            holding[part] += count
    return holding


def _parts(words: list[str]) -> Iterator[str]:
    for start in range(len(words)):
        for stop in range(start + 1, min(start + _LONGEST_PART, len(words)) + 1):
            yield " ".join(words[start:stop])


def _hashes(texts: Iterable[str]) -> Hashes:
    return np.array([crc32(text.encode()) for text in texts], np.uint32)


def _fingerprint(frequencies: Frequencies) -> int:
    digest = blake2b(repr(sorted(frequencies.items())).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little")
