"""Learning how far to trust a generator, from documents that neither method has learned from."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from keyspan.arrays import Bools, Ints, probability
from keyspan.document import Document
from keyspan.evaluation import evaluate
from keyspan.papers.generator.model import GeneratorModel
from keyspan.papers.generator.source import GeneratorSource
from keyspan.phrase_columns import Lists
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features.agreement import Agreement
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.linear import Linear
from keyspan.pipeline.selectors.pooled import Pooled
from keyspan.pipeline.sources.earlier_pass import EarlierPass
from keyspan.runtime.workers import Workers
from keyspan.text.matching import locate
from keyspan.text.same_term import closed_form
from keyspan.training.base import Report, Training
from keyspan.training.ranker.calibration import best_threshold, fit_weights

_DEPTH = 30  # of the ranker's phrases of each kind, and of the generator's
_RANKER_ALONE = np.array([1.0, 0.0, 0.0, 0.0, 0.0])
_PULL_TO_RANKER = 0.5


def with_generator(
    ranker: Pipeline, generator: Pipeline, training: Training
) -> tuple[Pipeline, Report]:
    """The ranker with one more pass, in which its phrases and the generator's are ranked as one."""
    training.announce("Weighing the generator's phrases")
    earlier, source = EarlierPass(_DEPTH), GeneratorSource(generator.part(GeneratorModel), _DEPTH)
    ranked, written, batches = Lists(), Lists(), []
    here = Workers(training.workers.jobs)  # a cluster may not have the generator's files
    both = partial(_predictions, ranker, source)
    for documents, (own, other) in here.map_batches(both, training.valid):
        ranked, written = ranked + own, written + other
        batch = earlier.apply(replace(ranker.start(documents), selected=own))
        batches.append(Agreement().apply(batch.with_offer(source.offer_of(batch, other))))
    scorer, selector = _fit(batches)
    everything = Limits(2 * _DEPTH, 2 * _DEPTH)
    scored = (scorer.apply(replace(batch, limits=everything)) for batch in batches)
    pooled = [found for batch in scored for found in selector.select(batch)]
    lists = {"ranker": ranked, "generator": written, "both": pooled}
    added = (earlier, source, EarlierPass(_DEPTH, deeper=1), Agreement(), scorer, selector)
    report = {name: _scores(training, found) for name, found in lists.items()}
    return replace(ranker, parts=(*ranker.parts, *added)), report


def _predictions(
    ranker: Pipeline, source: GeneratorSource, documents: Sequence[Document]
) -> tuple[Lists, Lists]:
    ranked = list(ranker.predict(documents, Limits(_DEPTH, _DEPTH)))
    return ranked, source.phrases(ranker.start(documents))


def _fit(batches: Sequence[Batch]) -> tuple[Linear, Pooled]:
    """Present and absent phrases each get their own weights and threshold."""
    columns = tuple(Agreement.COLUMNS)
    evidence = np.concatenate([batch.matrix(columns) for batch in batches])
    inputs = np.vstack([evidence.T, np.ones(len(evidence))])
    is_gold = np.concatenate(list(map(_is_gold, batches)))
    is_absent = np.concatenate([batch.pool.is_absent for batch in batches])
    kinds = (~is_absent, is_absent)
    weights = [
        fit_weights(inputs[:, rows], is_gold[rows], _RANKER_ALONE, _PULL_TO_RANKER)
        for rows in kinds
    ]
    scorer = Linear(columns, np.array(weights))
    scores = probability(np.concatenate([scorer.score(batch) for batch in batches]))
    firsts = np.cumsum([0, *(len(batch.documents) for batch in batches)])
    owner = np.concatenate(
        [batch.pool.document + first for batch, first in zip(batches, firsts, strict=False)]
    )
    wanted = np.concatenate(list(map(_gold_counts, batches))).T
    present, absent = (
        best_threshold(owner, scores * rows, is_gold, counts)[0]
        for rows, counts in zip(kinds, wanted, strict=True)
    )
    return scorer, Pooled(present, absent)


def _is_gold(batch: Batch) -> Bools:
    same_term, pool = partial(closed_form, language=batch.tokens.language), batch.pool
    gold = [set(map(same_term, document.keyphrases or ())) for document in batch.documents]
    named = zip(map(pool.named, range(len(pool))), pool.document, strict=True)
    return np.array(
        [
            keyphrase and same_term(keyphrase.phrase) in gold[document]
            for keyphrase, document in named
        ],
        bool,
    )


def _gold_counts(batch: Batch) -> Ints:
    """Shape (documents, 2): the present keyphrases, and the absent ones."""
    gold = [document.keyphrases or () for document in batch.documents]
    pairs = zip(gold, locate(batch.tokens, gold), strict=True)
    return np.array([[len(present), len(set(own)) - len(present)] for own, present in pairs])


def _scores(training: Training, found: Lists) -> Report:
    results = zip(training.valid, found, strict=True)
    scores = evaluate(results, language=training.analyser.language).scores
    return {name: scores[name] for name in ("present_f1@5", "present_f1@M")}
