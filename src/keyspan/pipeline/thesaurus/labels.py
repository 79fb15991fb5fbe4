"""Where documents name a thesaurus's concepts, and how strongly that speaks for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from keyspan.arrays import Floats, Ints, dense_ranks, sums
from keyspan.document import Document, batches
from keyspan.pipeline.counting import stated
from keyspan.pipeline.features import wording
from keyspan.pipeline.matrices import largest, matrix, over_terms, terms_of, unit_rows
from keyspan.readers.entry import Entry
from keyspan.text.analyser import Analyser
from keyspan.text.matching import PhraseIndex
from keyspan.text.mentions import Mentions
from keyspan.text.term_text import TermText
from keyspan.text.tokens import Tokens

_WHICH = "which of its labels the text has"
# Each with its plain words, and its weight in log odds where there are no labels to learn from.
# The weights are a logistic regression on the training sets of YSO and AGROVOC.
MATCH_COLUMNS = {
    "mentions": (wording.FREQUENCY, 0.25),
    "against_most_mentioned": (wording.FREQUENCY, 0.29),
    "first_mention": (wording.POSITION, -0.32),
    "mention_spread": (wording.SPREAD, 0.89),
    "in_title": (wording.POSITION, 0.05),
    "label_words": (wording.LENGTH, 0.74),
    "outermost": (wording.STANDING_ALONE, 0.35),
    "as_labelled": (_WHICH, 0.96),
    "preferred": (_WHICH, 0.59),
    "homonyms": (_WHICH, -0.55),
    "label_rarity": (wording.RARITY, 0.19),
    "label_topicality": ("how much other documents dwell on it", -0.65),
    "concepts_named": ("", -0.23),
}
_CONSTANT = -4.36


class Matches(NamedTuple):
    """Arrays have an item for each concept that a document names, but for `mentions`."""

    document: Ints
    concept: Ints
    features: dict[str, Floats]
    log_odds: Floats
    mentions: Mentions  # numbered by those items, in order of place


def forms_of(entries: Sequence[Entry]) -> list[tuple[str, int]]:
    """With each one's concept. Those as listed come before those that are derived from them."""
    listed = [(form, index) for index, entry in enumerate(entries) for form in entry.forms]
    derived = [
        (form, index) for index, entry in enumerate(entries) for form in entry.natural_forms()
    ]
    return list(dict.fromkeys([*listed, *derived]))


class Labels:
    def __init__(self, entries: Sequence[Entry], analyser: Analyser, usage: Floats) -> None:
        """`usage` has each form's rarity and topicality: shape (2, forms)."""
        forms = forms_of(entries)
        texts = [form for form, _ in forms]
        self._concepts, self._usage = len(entries), usage
        self._concept = np.array([concept for _, concept in forms])
        self._is_preferred = np.array([form == entries[concept].label for form, concept in forms])
        self._index = PhraseIndex(texts, analyser, text_of=TermText.of_stems)
        # A mention stands for every form with its stems; the ranking tells their concepts apart.
        self._group = dense_ranks(analyser.keys(texts) ^ self._index.is_acronym.astype(np.uint64))
        self._alike = matrix(
            np.ones(len(texts)), self._group, np.arange(len(texts)), (len(texts),) * 2
        )
        words = [
            (len(batch), terms_of(analyser.tokens(batch), False))
            for batch in batches(map(Document, texts))
        ]
        self._words, uses = np.unique(
            np.concatenate([keys for _, (_, keys, _) in words]), return_counts=True
        )
        by_form = vstack([over_terms(self._words, *own, rows) for rows, own in words], format="csr")
        weighted = unit_rows(csr_array(by_form.sign() * np.log(1 + len(texts) / uses)))
        self._by_word = csr_array(weighted.power(2).T)

    def matches(self, tokens: Tokens) -> Matches:
        """A mention that the text denies is none."""
        text = TermText.of_stems(tokens)
        found = self._index.find(text)
        found = found.where(stated(found, tokens))
        is_outer = Mentions(np.arange(len(found.start)), *found[1:]).longest().number
        outermost = np.bincount(is_outer, minlength=len(found.start))
        mention, form = self._alike[self._group[found.number]].nonzero()
        is_exact = text.spellings(found.start, found.stop)[mention] == self._index.spellings[form]
        document = tokens.document[found.start[mention]]
        pairs, item = np.unique(
            document * self._concepts + self._concept[form], return_inverse=True
        )
        once = np.unique(mention * len(pairs) + item, return_index=True)[1]
        mentions = Mentions(item[once], found.start[mention[once]], found.stop[mention[once]])

        def most(values: Floats | Ints) -> Floats:
            best = np.full(len(pairs), -np.inf)
            np.maximum.at(best, item, values.astype(float))
            return best

        owner, concept = np.divmod(pairs, self._concepts)
        count, position = (
            np.bincount(mentions.number, minlength=len(pairs)),
            tokens.position[found.start[mention]],
        )
        top = np.ones(len(tokens.documents))
        np.maximum.at(top, owner, count.astype(float))
        features = {
            "mentions": np.log(count),
            "against_most_mentioned": np.log(count / top[owner]),
            "first_mention": np.log1p(-most(-position)),
            "mention_spread": (most(position) + most(-position))
            / np.maximum(tokens.lengths[owner], 1),
            "in_title": most(tokens.in_title[found.start[mention]]),
            "label_words": np.log(most((found.stop - found.start)[mention])),
            "outermost": sums(mentions.number, outermost[mention[once]], len(pairs)) / count,
            "as_labelled": most(is_exact),
            "preferred": most(self._is_preferred[form]),
            "homonyms": np.log(-most(-np.bincount(mention[once])[mention])),
            "label_rarity": most(self._usage[0, form]),
            "label_topicality": most(self._usage[1, form]),
            "concepts_named": np.log(np.bincount(owner)[owner]),
        }
        log_odds = sum(weight * features[name] for name, (_, weight) in MATCH_COLUMNS.items())
        return Matches(owner, concept, features, np.asarray(log_odds + _CONSTANT), mentions)

    def overlap(self, tokens: Tokens) -> csr_array:
        """Shape (documents, concepts): how much of its best label's words a document dwells on."""
        document, keys, count = terms_of(tokens, False)
        top = np.ones(len(tokens.documents))
        np.maximum.at(top, document, count.astype(float))
        weights = (1 + np.log(count)) / (1 + np.log(top[document]))
        words = largest(over_terms(self._words, document, keys, weights, len(top)), 100)
        forms = largest(words @ self._by_word, 200, 0.25).tocoo()
        pairs = forms.row.astype(np.int64) * self._concepts + self._concept[forms.col]
        order = np.argsort(-forms.data, kind="stable")
        distinct, best = np.unique(pairs[order], return_index=True)
        return matrix(
            forms.data[order[best]],
            *np.divmod(distinct, self._concepts),
            (len(top), self._concepts),
        )
