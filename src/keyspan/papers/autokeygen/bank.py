"""The noun phrases of a corpus, and those of them whose words all occur in a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from keyspan.arrays import Keys
from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document, batches
from keyspan.papers.autokeygen.nouns import noun_phrase_counts
from keyspan.text.analyser import Analyser
from keyspan.text.ngrams import ngram_candidates


@dataclass(frozen=True)
class Bank:
    spellings: list[str]
    language: str

    @classmethod
    def of(
        cls, documents: Iterable[Document], corpus: CorpusCounts, analyser: Analyser, least: int
    ) -> Self:
        """The phrases of several words that `least` documents have as a noun phrase."""
        seen: Counter[int] = Counter()
        spellings: dict[int, str] = {}
        for batch in batches(documents):
            candidates = ngram_candidates(analyser.tokens(batch))
            usable = (noun_phrase_counts(candidates, corpus) > 0) & (candidates.size > 1)
            for index in np.flatnonzero(usable).tolist():
                key = int(candidates.key[index])
                seen[key] += 1
                if seen[key] >= least and not spellings.get(key, "A")[0].islower():
                    head, tail = candidates.head[index], candidates.tail[index]
                    spellings[key] = candidates.tokens.spelling(head, tail + 1)
        return cls(list(spellings.values()), analyser.language)

    def within(self, counts: Mapping[int, int]) -> Iterator[tuple[int, int]]:
        """Given a document's word counts, each phrase of its words, with the least one's count."""
        for word in counts:
            for phrase, words in self._by_rarest_word.get(word, ()):
                if least := min(counts.get(word, 0) for word in words):
                    yield phrase, least

    @cached_property
    def keys(self) -> Keys:
        return Analyser(self.language).keys(self.spellings)

    @cached_property
    def _by_rarest_word(self) -> dict[int, list[tuple[int, list[int]]]]:
        words: list[list[int]] = []
        for batch in batches(map(Document, self.spellings)):
            tokens = Analyser(self.language).tokens(batch)
            own = np.split(tokens.key[tokens.is_word], np.cumsum(tokens.lengths[:-1], dtype=int))
            words += [keys.tolist() for keys in own]
        uses = Counter(chain.from_iterable(words))
        index = defaultdict(list)
        for phrase, keys in enumerate(words):
            if len(set(keys)) == len(keys) > 1:
                index[min(keys, key=uses.__getitem__)].append((phrase, keys))
        return index
