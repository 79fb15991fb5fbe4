"""Building the bank of phrases, and learning to rank those that a document lacks."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy.sparse import vstack

from keyspan.arrays import is_among, probability
from keyspan.corpus.counts import CorpusCounts
from keyspan.document import Document, batches
from keyspan.pipeline.matrices import over_terms
from keyspan.pipeline.parts import Part
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees
from keyspan.pipeline.selectors.absent import Absent
from keyspan.pipeline.sources.phrase_bank import (
    PhraseBank,
    weighted_terms,
)
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.kinds import Kind
from keyspan.text.ngrams import LONGEST, is_in_text
from keyspan.training.base import Training
from keyspan.training.ranker import boosting
from keyspan.training.ranker.calibration import best_threshold
from keyspan.training.ranker.examples import Shard

_ENOUGH_DOCUMENTS = 8000
_NEGATIVES = 500_000
_LEAST_THRESHOLD = 0.05  # a phrase that is wrong 19 times in 20 is not worth giving unasked


def train_absent_pass(
    shards: Sequence[Shard], corpus: CorpusCounts, training: Training
) -> list[Part]:
    """No parts if the labels show no absent phrase that the bank could have proposed."""
    bank = _build_bank(shards, corpus, training)
    folds = np.concatenate([[shard.fold] * len(shard.documents) for shard in shards])
    if bank is None or folds[0] == folds[-1]:
        return []
    rows, golds, owners = [], [], []
    done, fold, others = 0, -1, bank
    for shard in shards:
        if shard.fold != fold:
            fold, others = shard.fold, bank.restricted(np.flatnonzero(folds != shard.fold))
        document, phrase, features = others.propose(shard.candidates, shard.probabilities, corpus)
        gold = pair_with_document(*shard.gold)
        golds.append(is_among(pair_with_document(document, bank.keys[phrase]), gold))
        rows.append(features.T)
        owners.append(document + done)
        done += len(shard.documents)
        if done >= _ENOUGH_DOCUMENTS:
            break
    is_gold, owner = np.concatenate(golds), np.concatenate(owners)
    if not is_gold.any():
        return []

    share = min(1.0, _NEGATIVES / len(is_gold))
    random = np.random.default_rng(training.options["seed"])
    kept = [gold | (random.random(len(gold)) < share) for gold in golds]
    forest = boosting.grow(
        np.concatenate([own[sample] for own, sample in zip(rows, kept, strict=True)]),
        list(bank.COLUMNS),
        is_gold[np.concatenate(kept)],
        training,
        trees=120,
        learning_rate=0.08,
        num_leaves=16,
        feature_fraction=0.6,
        max_delta_step=2,
    )
    forest = boosting.shifted(forest, np.log(share))
    wanted = (bank.labels[:done] == 2).sum(axis=1)
    scores = np.concatenate(
        [forest.score(dict(zip(bank.COLUMNS, own.T, strict=True)), len(own)) for own in rows]
    )
    threshold, _ = best_threshold(owner, probability(scores), is_gold, wanted)
    return [bank, BoostedTrees(forest), Absent(max(threshold, _LEAST_THRESHOLD))]


def _build_bank(
    shards: Sequence[Shard], corpus: CorpusCounts, training: Training
) -> PhraseBank | None:
    """Return the bank of the labels. It spells nothing else, as people pass models on."""
    labels = Counter(
        (key, " ".join(phrase.split()))
        for shard in shards
        for key, phrase in zip(
            shard.gold[1].tolist(),
            (phrase for document in shard.documents for phrase in document.keyphrases or ()),
            strict=True,
        )
    )
    spellings = dict(pair for pair, _ in reversed(labels.most_common()))
    words = _content_words(spellings, training.analyser)
    if not words:
        return None
    keys = np.array(sorted(words), np.uint64)

    weighted = [weighted_terms(shard.candidates, shard.probabilities, corpus) for shard in shards]
    terms = np.unique(np.concatenate([keys for _, keys, _ in weighted]))
    vectors, chosen = [], []
    for shard, own_terms in zip(shards, weighted, strict=True):
        count = len(shard.documents)
        vectors.append(over_terms(terms, *own_terms, count))
        owner, gold = shard.gold
        once = np.unique(pair_with_document(owner, gold), return_index=True)[1]
        marks = 2 - is_in_text(shard.batch.tokens, owner[once], gold[once])
        chosen.append(over_terms(keys, owner[once], gold[once], marks, count))
    return PhraseBank(
        [spellings[key] for key in keys.tolist()],
        keys,
        np.array([words[key] for key in keys.tolist()], np.uint64),
        terms,
        vstack(vectors, format="csr"),
        vstack(chosen, format="csr"),
    )


def _content_words(spellings: dict[int, str], analyser: Analyser) -> dict[int, list[int]]:
    """For each phrase that could be suggested, LONGEST word keys, the rarest word first."""
    words: dict[int, list[int]] = {}
    for batch in batches(Document(spelling, str(key)) for key, spelling in spellings.items()):
        tokens = analyser.tokens(batch)
        usable = (tokens.lengths <= LONGEST) & (
            tokens.per_document(tokens.kind == Kind.DROPPED) == 0
        )
        content = (tokens.kind == Kind.WORD) & usable[tokens.document]
        for owner, key in zip(
            tokens.document[content].tolist(), tokens.key[content].tolist(), strict=True
        ):
            words.setdefault(int(batch[owner].id), []).append(key)
    uses = Counter(chain.from_iterable(words.values()))
    return {
        key: (sorted(own, key=uses.__getitem__) * LONGEST)[:LONGEST] for key, own in words.items()
    }
