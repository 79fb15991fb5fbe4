"""AutoKeyGen's ranking stage."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, Keys, prefixed, under
from keyspan.corpus.counts import CorpusCounts
from keyspan.corpus.table import short_keys
from keyspan.document import Document, Keyphrase
from keyspan.papers.autokeygen.bank import Bank
from keyspan.papers.autokeygen.embedding import MINILM, Encoder
from keyspan.papers.autokeygen.nouns import noun_phrase_counts
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import WholeMethod
from keyspan.pipeline.reasons import strongest, typical
from keyspan.pipeline.selectors.present import spelled
from keyspan.text.ngrams import LONGEST, ngram_candidates
from keyspan.text.same_term import closed_form
from keyspan.text.tokens import ngram_keys

_SHORTLIST = 30  # of each kind, by the lexical score, to be embedded
_SELECTED = 5


@dataclass(frozen=True)
class AutoKeyGenModel(WholeMethod):
    corpus: CorpusCounts
    bank: Bank
    attached: Attached  # the encoder, once the model is trained

    def select(self, batch: Batch) -> Lists:
        documents, limits = batch.documents, batch.limits
        candidates = ngram_candidates(batch.tokens)
        is_noun_phrase = noun_phrase_counts(candidates, self.corpus) > 0
        lexical = candidates.count * self._idf(candidates.key) * is_noun_phrase
        order, ngrams = candidates.ranking(lexical), ngram_keys(candidates.tokens, LONGEST)
        bounds = np.searchsorted(candidates.tokens.document, np.arange(len(documents) + 1))
        lists = []
        for index, document in enumerate(documents):
            best = order[candidates.bounds[index] : candidates.bounds[index + 1]][:_SHORTLIST]
            present = [
                spelled(document, candidates.spans(row), lexical[row], False, batch.tokens.language)
                for row in best[lexical[best] > 0]
            ]
            own = ngrams[:, bounds[index] : bounds[index + 1]]
            absent = self._absent(own) if limits.absent != 0 else []
            ranked = [
                *self._ranked(document, present, batch),
                *self._ranked(document, absent, batch),
            ]
            lists.append(limits.applied(ranked))
        return lists

    def _absent(self, ngrams: Keys) -> list[Keyphrase]:
        """A phrase counts as often as its least frequent word."""
        found = np.array(list(self.bank.within(Counter(ngrams[0].tolist()))), int).reshape(-1, 2)
        phrases, counts = found[~np.isin(self.bank.keys[found[:, 0]], ngrams)].T
        lexical = counts * self._idf(self.bank.keys[phrases])
        return [
            Keyphrase(self.bank.spellings[phrases[row]], lexical[row], False)
            for row in np.argsort(-lexical, kind="stable")[:_SHORTLIST]
        ]

    def _ranked(self, document: Document, found: list[Keyphrase], batch: Batch) -> list[Keyphrase]:
        """By the geometric mean of the lexical score, as a share of the best, and the likeness."""
        distinct = list(
            {
                closed_form(keyphrase.phrase, batch.tokens.language): keyphrase
                for keyphrase in reversed(found)
            }.values()
        )
        if not distinct:
            return []
        lexical = np.array([keyphrase.score for keyphrase in distinct])
        text = f"{document.title}\n{document.text}"
        likeness = self._encoder.likeness(text, [keyphrase.phrase for keyphrase in distinct]).clip(
            0, 1
        )
        share, together = lexical / lexical.max(), np.zeros(len(lexical), int)
        scores = np.sqrt(share * likeness)
        effects = {
            "its frequency times its rarity": scores - np.sqrt(typical(share, together) * likeness),
            "how near its meaning is to the document's": scores
            - np.sqrt(share * typical(likeness, together)),
        }
        return [
            replace(
                distinct[row],
                score=round(float(scores[row]), 4),
                selected=rank < _SELECTED,
                why=() if batch.effects is None else strongest(effects, row),
            )
            for rank, row in enumerate(np.argsort(-scores, kind="stable"))
        ]

    def _idf(self, keys: Keys) -> Floats:
        return self.corpus.idf(self.corpus.phrases[short_keys(keys)][0])

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(str(self.attached.folder) if self.attached.names else MINILM)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker opens the encoder for itself.
        return type(self), (self.corpus, self.bank, self.attached)

    def to_arrays(self) -> dict[str, Array]:
        bank = json.dumps([self.bank.spellings, self.bank.language]).encode()
        return {
            **prefixed("corpus", self.corpus.to_arrays()),
            "bank": np.frombuffer(bank, np.uint8),
        }

    def files(self) -> Attached:
        return self.attached

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        bank = Bank(*json.loads(arrays["bank"].tobytes()))
        return cls(CorpusCounts.from_arrays(under("corpus", arrays)), bank, attached)
