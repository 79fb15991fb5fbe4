"""AutoKeyGen's ranking stage as a method."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.corpus.counts import CorpusCounts, count_corpus
from keyspan.corpus.table import short_keys
from keyspan.document import Document, Keyphrase
from keyspan.methods import hub
from keyspan.methods.autokeygen.bank import Bank
from keyspan.methods.autokeygen.embedding import Encoder
from keyspan.methods.autokeygen.nouns import noun_phrase_counts
from keyspan.methods.base import Limits, Method, Option, Report, Training
from keyspan.methods.selection import spelled
from keyspan.modelstore import Attached
from keyspan.text.candidates import Candidates, ngram_keys
from keyspan.text.matching import spans_of
from keyspan.text.tokens import Array
from keyspan.text.words import normal_form

_SHORTLIST = 30  # of each kind, by the lexical score, to be embedded
_SELECTED = 5


@dataclass(frozen=True)
class AutoKeyGen(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"min_count": Option(2, 1, 1000)}
    GOES_ON: ClassVar[bool] = False
    ORIGIN: ClassVar[str] = "sentence-transformers/all-MiniLM-L6-v2"

    corpus: CorpusCounts
    bank: Bank
    attached: Attached  # the encoder, once the model is trained

    @classmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        with hub.scratch_folder() as scratch:
            Encoder(training.origin or cls.ORIGIN).save(scratch)
        attached = Attached.all_in(scratch)
        hub.keep_with(attached, scratch)
        training.announce("Collecting noun phrases")
        given, least = (training.labelled, training.unlabelled), training.options["min_count"]
        corpus = count_corpus(chain(*given), training.language, training.workers).pruned(least)
        bank = Bank.of(chain(*given), corpus, training.language, least)
        return cls(corpus, bank, attached), {"bank_phrases": len(bank.spellings)}

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        candidates = Candidates(documents, language)
        is_noun_phrase = noun_phrase_counts(candidates, self.corpus) > 0
        lexical = candidates.count * self._idf(candidates.key) * is_noun_phrase
        order, ngrams = candidates.ranking(lexical), ngram_keys(candidates.tokens)
        bounds = np.searchsorted(candidates.tokens.document, np.arange(len(documents) + 1))
        lists = []
        for index, document in enumerate(documents):
            best = order[candidates.bounds[index] : candidates.bounds[index + 1]][:_SHORTLIST]
            present = [
                spelled(document, spans_of(candidates, one), lexical[one], False)
                for one in best[lexical[best] > 0]
            ]
            own = ngrams[:, bounds[index] : bounds[index + 1]]
            absent = self._absent(own) if limits.absent != 0 else []
            ranked = [
                *self._ranked(document, present, language),
                *self._ranked(document, absent, language),
            ]
            lists.append(limits.applied(ranked))
        return lists

    def _absent(self, ngrams: Array) -> list[Keyphrase]:
        """A phrase counts as often as its least frequent word."""
        found = np.array(list(self.bank.within(Counter(ngrams[0].tolist()))), int).reshape(-1, 2)
        phrases, counts = found[~np.isin(self.bank.keys[found[:, 0]], ngrams)].T
        lexical = counts * self._idf(self.bank.keys[phrases])
        return [
            Keyphrase(self.bank.spellings[phrases[row]], lexical[row], False)
            for row in np.argsort(-lexical, kind="stable")[:_SHORTLIST]
        ]

    def _ranked(self, document: Document, found: list[Keyphrase], language: str) -> list[Keyphrase]:
        """By the geometric mean of the lexical score, as a share of the best, and the likeness."""
        distinct = list(
            {normal_form(one.phrase, language): one for one in reversed(found)}.values()
        )
        if not distinct:
            return []
        lexical = np.array([one.score for one in distinct])
        text = f"{document.title}\n{document.text}"
        likeness = self._encoder.likeness(text, [one.phrase for one in distinct]).clip(0, 1)
        scores = np.sqrt(lexical / lexical.max() * likeness)
        return [
            replace(distinct[row], score=round(float(scores[row]), 4), selected=rank < _SELECTED)
            for rank, row in enumerate(np.argsort(-scores, kind="stable"))
        ]

    def _idf(self, keys: Array) -> Array:
        return self.corpus.idf(self.corpus.phrases[short_keys(keys)][0])

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(str(self.attached.folder) if self.attached.names else self.ORIGIN)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker opens the encoder for itself.
        return type(self), (self.corpus, self.bank, self.attached)

    def to_arrays(self) -> dict[str, Array]:
        bank = json.dumps([self.bank.spellings, self.bank.language]).encode()
        return {**self.corpus.to_arrays(), "bank": np.frombuffer(bank, np.uint8)}

    def files(self) -> Attached:
        return self.attached

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        bank = Bank(*json.loads(arrays["bank"].tobytes())) if "bank" in arrays else Bank([], "en")
        return cls(CorpusCounts.from_arrays(arrays), bank, attached)
