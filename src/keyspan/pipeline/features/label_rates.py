"""How often a phrase, its words and its neighbours marked a keyphrase in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Floats, Hashes, Ints, Keys, is_among
from keyspan.corpus.table import Table, short_keys
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.tokens import Tokens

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
            (short_keys(tokens.form[candidates.start - 1], _BEFORE), is_gold[candidates.owner]),
            (short_keys(tokens.form[candidates.stop], _AFTER), is_gold[candidates.owner]),
            *(
                (keys[edge], is_gold)
                for keys, edge in zip(
                    _cue_keys(tokens).values(), 2 * _edges(candidates), strict=True
                )
            ),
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
        example, number = tokens.types
        cues = _cue_keys(tokens)
        first_suffix = rate(cues["first_suffix"], usual, 20)
        last_suffix = rate(cues["last_suffix"], usual, 20)
        first, last = _edges(candidates)
        is_content = tokens.kind[example] == Kind.WORD
        word = rate(short_keys(tokens.key[example], _WORD), 4 * usual, 3)
        word, content_word = np.where(is_content, word, 4 * usual)[number], word * is_content
        before, after = number[candidates.start - 1], number[candidates.stop]
        left = rate(short_keys(tokens.form[example], _BEFORE), usual, 20)[before]
        right = rate(short_keys(tokens.form[example], _AFTER), usual, 20)[after]
        return {
            "phrase_rate": (chosen + 2 * usual) / (seen + 2),
            "phrase_chosen": chosen,
            "phrase_absent": absent,
            "first_suffix_rate": first_suffix[first],
            "last_suffix_rate": last_suffix[last],
            "first_word_rate": rate(cues["first_word"], first_suffix, 10)[first],
            "last_word_rate": rate(cues["last_word"], last_suffix, 10)[last],
            "word_rate_least": candidates.word_least(word),
            "word_rate_most": candidates.word_most(word),
            "word_rate_first": word[candidates.head],
            "word_rate_last": word[candidates.tail],
            "word_rate_before": candidates.mean(content_word[before]),
            "word_rate_after": candidates.mean(content_word[after]),
            "before_rate": candidates.mean(left),
            "after_rate": candidates.mean(right),
            "best_context_rate": candidates.most(left * right),
        }

    def to_arrays(self) -> dict[str, Array]:
        return self.table.to_arrays()

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        return cls(Table.from_arrays(arrays))


def _cue_keys(tokens: Tokens) -> dict[str, Hashes]:
    """Of each type of token at the edge of a longer phrase, and then of each as a phrase alone."""
    form, suffix = tokens.form[tokens.types.example], tokens.suffix[tokens.types.example]
    cues = {"first_word": form, "last_word": form, "first_suffix": suffix, "last_suffix": suffix}
    alone = np.array([[0], [1 << 32]], np.uint64)
    return {
        name: short_keys((keys | alone).ravel(), salt)
        for salt, (name, keys) in enumerate(cues.items(), _FIRST_CUE)
    }


def _edges(candidates: Candidates) -> tuple[Ints, Ints]:
    """Where each candidate's first word and last word are among the cue keys."""
    example, number = candidates.tokens.types
    alone = len(example) * (candidates.size == 1)
    return number[candidates.head] + alone, number[candidates.tail] + alone
