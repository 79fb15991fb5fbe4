"""How often a phrase, its words and its neighbours marked a keyphrase in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, Hashes, Ints, Keys, is_among
from keyspan.corpus.table import Table, short_keys
from keyspan.modelstore import Attached
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.language import Kind

_WORDS = "how often its words were in keyphrases in training"
_PHRASE, _WORD, _EVERYTHING, _BEFORE, _AFTER, _FIRST_CUE = range(1, 7)


@dataclass(frozen=True)
class LabelRates(FeatureGroup):
    """For each cue, the times it was seen and the times that it went with a keyphrase."""

    COLUMNS: ClassVar[Mapping[str, str]] = {
        "phrase_rate": wording.LABELLED,
        "phrase_chosen": wording.LABELLED,
        "phrase_absent": wording.LABELLED,
        "first_suffix_rate": wording.PART_OF_SPEECH,
        "last_suffix_rate": wording.PART_OF_SPEECH,
        "first_word_rate": _WORDS,
        "last_word_rate": _WORDS,
        "word_rate_least": _WORDS,
        "word_rate_most": _WORDS,
        "word_rate_first": _WORDS,
        "word_rate_last": _WORDS,
        "word_rate_before": wording.NEIGHBOURS,
        "word_rate_after": wording.NEIGHBOURS,
        "before_rate": wording.NEIGHBOURS,
        "after_rate": wording.NEIGHBOURS,
        "best_context_rate": wording.NEIGHBOURS,
    }

    table: Table

    @classmethod
    def of(cls, candidates: Candidates, gold: tuple[Ints, Keys]) -> Self:
        """`gold` has the document and the key of each keyphrase."""
        tokens, is_gold = candidates.tokens, candidates.among(*gold)
        pairs, once = np.unique(pair_with_document(*gold), return_index=True)
        found = pair_with_document(candidates.document, candidates.key)
        missed = gold[1][once[~is_among(pairs, found)]]
        single = candidates.size == 1
        in_gold = np.zeros(len(candidates) + 1, bool)
        in_gold[candidates.grid[1, candidates.words[:, is_gold]]] = True
        seen = [
            (short_keys(candidates.key, _PHRASE), is_gold),
            (short_keys(tokens.key[candidates.head[single]], _WORD), in_gold[:-1][single]),
            (short_keys(np.zeros(len(candidates), np.uint64), _EVERYTHING), is_gold),
            *((keys, is_gold[candidates.owner]) for keys in _neighbour_keys(candidates)),
            *((keys, is_gold) for keys in _cue_keys(candidates).values()),
        ]
        keys, chosen = (np.concatenate(column) for column in zip(*seen, strict=True))
        return cls(
            Table.count(
                np.concatenate([keys, short_keys(missed, _PHRASE)]),
                [
                    np.pad(np.ones(len(keys)), (0, len(missed))),
                    np.pad(chosen, (0, len(missed))),
                    np.pad(np.ones(len(missed)), (len(keys), 0)),
                ],
            )
        )

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        return cls(Table.merge([part.table for part in parts]))

    def without(self, part: Self) -> Self:
        return type(self)(self.table.without(part.table))

    def pruned(self, least: int) -> Self:
        """Forget cues that were seen fewer than `least` times and never with a keyphrase."""
        seen, chosen, absent = self.table.counts.T
        return type(self)(self.table.where((seen >= least) | (chosen + absent > 0)))

    def describe(self, batch: Batch) -> Features:
        candidates, tokens = batch.candidates, batch.tokens
        seen, chosen, _ = self.table[short_keys(np.zeros(1, np.uint64), _EVERYTHING)]
        usual = (chosen + 1) / (seen + 2)

        def rate(keys: Hashes, prior: Floats, weight: float) -> Floats:
            seen, chosen, _ = self.table[keys]
            return (chosen + weight * prior) / (seen + weight)

        seen, chosen, absent = self.table[short_keys(candidates.key, _PHRASE)]
        cues = _cue_keys(candidates)
        first_suffix = rate(cues["first_suffix"], usual, 20)
        last_suffix = rate(cues["last_suffix"], usual, 20)
        word = rate(short_keys(tokens.key, _WORD), 4 * usual, 3)
        word = np.where(tokens.kind == Kind.WORD, word, 4 * usual)
        left, right = (rate(keys, usual, 20) for keys in _neighbour_keys(candidates))
        return {
            "phrase_rate": (chosen + 2 * usual) / (seen + 2),
            "phrase_chosen": chosen,
            "phrase_absent": absent,
            "first_suffix_rate": first_suffix,
            "last_suffix_rate": last_suffix,
            "first_word_rate": rate(cues["first_word"], first_suffix, 10),
            "last_word_rate": rate(cues["last_word"], last_suffix, 10),
            "word_rate_least": candidates.word_least(word),
            "word_rate_most": candidates.word_most(word),
            "word_rate_first": word[candidates.head],
            "word_rate_last": word[candidates.tail],
            "word_rate_before": candidates.mean(
                (word * (tokens.kind == Kind.WORD))[candidates.start - 1]
            ),
            "word_rate_after": candidates.mean(
                (word * (tokens.kind == Kind.WORD))[candidates.stop]
            ),
            "before_rate": candidates.mean(left),
            "after_rate": candidates.mean(right),
            "best_context_rate": candidates.most(left * right),
        }

    def to_arrays(self) -> dict[str, Array]:
        return self.table.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(Table.from_arrays(arrays))


def _neighbour_keys(candidates: Candidates) -> tuple[Hashes, Hashes]:
    form = candidates.tokens.form
    left, right = form[candidates.start - 1], form[candidates.stop]
    return short_keys(left, _BEFORE), short_keys(right, _AFTER)


def _cue_keys(candidates: Candidates) -> dict[str, Hashes]:
    tokens = candidates.tokens
    cues = {
        "first_word": tokens.form[candidates.head],
        "last_word": tokens.form[candidates.tail],
        "first_suffix": tokens.suffix[candidates.head],
        "last_suffix": tokens.suffix[candidates.tail],
    }
    # A word alone is another matter than the same word at the edge of a longer phrase.
    alone = (candidates.size == 1).astype(np.uint64) << np.uint64(32)
    return {
        name: short_keys(keys | alone, salt)
        for salt, (name, keys) in enumerate(cues.items(), _FIRST_CUE)
    }
