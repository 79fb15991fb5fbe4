"""A term's score: in how many documents it is likely a keyphrase, less if its words part often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from keyspan.arrays import Keys, probability
from keyspan.corpus.table import Table
from keyspan.document import Document, Term
from keyspan.pipeline.storage import default_pipeline
from keyspan.terms.grouping import Grouping
from keyspan.terms.spellings import Spelling, named
from keyspan.text.candidates import pair_with_document
from keyspan.text.term_text import TermText

MOST_TERMS = 20_000
_UNIT = 1000  # tables hold whole numbers
_COHESION = 1.3  # chosen on the even lines of MaintIE


@dataclass(frozen=True)
class Votes:
    """Counts each term's documents, summed probability, mentions, and mentions as one word."""

    grouping: Grouping

    def __call__(self, documents: Sequence[Document]) -> Table:
        batch = default_pipeline(self.grouping.analyser.language).scored(documents)
        candidates = batch.candidates
        keys = self.grouping.of_occurrences(candidates, TermText.of(batch.tokens)).proposed
        owner = candidates.owner
        is_first = np.zeros(len(keys), bool)  # of the term's occurrences in its document
        is_first[np.unique(pair_with_document(candidates.document[owner], keys), True)[1]] = True
        # A candidate may hold several terms of one stem, which share its score.
        weight = (_UNIT * probability(batch.score) / candidates.count)[owner]
        as_word = candidates.stop - candidates.start == 1
        return Table.count(keys, [is_first, np.rint(weight), np.ones(len(keys)), as_word])


def best_keys(votes: Table) -> Keys:
    """Every word, and every phrase that is repeated, as far as there is room."""
    _, weight, mentions, as_word = votes.counts.T
    rows = np.flatnonzero((mentions > 1) | (as_word > 0))
    return np.sort(votes.keys[rows[np.argsort(-weight[rows], kind="stable")[:MOST_TERMS]]])


def ranked(
    votes: Table,
    spellings: Mapping[int, list[Spelling]],
    having: Mapping[int, list[int]],
    grouping: Grouping,
) -> list[Term]:
    """Return the terms, best first. The votes may be of a sample; `having` is of the corpus."""
    language = grouping.analyser.language
    namings = [named(key, forms, language) for key, forms in spellings.items()]
    documents, weight, _, as_word = votes[np.fromiter(spellings, np.uint64)].tolist()
    words = sorted({word for naming in namings for word in naming.name.replace("-", " ").split()})
    used = dict(zip(words, votes[grouping.of_words(words)][0].tolist(), strict=True))
    terms = []
    for (name, key, variants, guessed), seen, total, single in zip(
        namings, documents, weight, as_word, strict=True
    ):
        counts = [used[word] for word in name.replace("-", " ").split() if used[word]]
        cohesion = 1.0 if single else min(seen / min(counts, default=seen), 1.0)
        as_candidate, stating = having[key]
        score = total / _UNIT * cohesion**_COHESION * (as_candidate / max(seen, 1))
        terms.append(Term(name, round(score, 3), stating, variants, guessed))
    return sorted(terms, key=lambda term: (-term.score, -term.documents, term.term))
