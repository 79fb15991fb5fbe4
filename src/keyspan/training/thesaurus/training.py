"""Gathering the labelled documents, and growing trees that weigh the evidence for each concept."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from keyspan.arrays import Bools, Floats, probability
from keyspan.corpus.table import short_keys
from keyspan.document import batches
from keyspan.errors import warn
from keyspan.evaluation import evaluate
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.matrices import cells_at, over_terms
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.scorers.boosted_trees import BoostedTrees
from keyspan.pipeline.scorers.linear import Linear
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.pipeline.storage import default_pipeline
from keyspan.pipeline.thesaurus.labelled_documents import LabelledDocuments, vectors_of
from keyspan.pipeline.thesaurus.labels import forms_of
from keyspan.pipeline.thesaurus.source import Concepts, Reading
from keyspan.readers.entry import Entry
from keyspan.training.base import Report, Training
from keyspan.training.ranker import boosting
from keyspan.training.ranker.calibration import best_threshold
from keyspan.training.thesaurus.gold import subjects_of
from keyspan.training.thesaurus.regression import linear_weights

_FOLDS = 5
_FEWEST = 10  # labelled documents, with fewer of which trees do worse than none
_ENOUGH = 8000  # documents for the trees to learn from
_NEGATIVES = 300_000
# Without labels: the weights for concepts that the text names and for the others, constants last.
_UNTRAINED = Linear(
    ("match_odds", "label_overlap_share", "narrower_named", "related_named"),
    np.array([[1.0, 0.0, 0.0, 0.0, 0.0], [0.0, 5.0, 1.0, 1.0, -6.0]]),
)
_UNTRAINED_THRESHOLD = 0.15


class Shard(NamedTuple):
    fold: int
    reading: Reading
    subjects: csr_array


def train_subjects(training: Training, entries: Sequence[Entry]) -> tuple[Pipeline, Report]:
    subjects, unknown = subjects_of(training.labelled, entries, training.analyser)
    if training.unlabelled and training.labelled:
        warn(f"{len(training.unlabelled):,} documents have no subjects, and are left out.")
    training.announce("Matching labels")
    source = Concepts(entries, _usage(entries, training), _labelled_documents([], len(entries)))
    numbers: dict[tuple[str, str], int] = {}  # copies of a text share a fold
    folds = (
        np.array(
            [
                numbers.setdefault((document.title, document.text), len(numbers))
                for document in training.labelled
            ],
            int,
        )
        % _FOLDS
    )
    shards = []
    for fold in range(_FOLDS):
        rows = np.flatnonzero((folds == fold) & (np.diff(subjects.indptr) > 0))
        for batch in batches(training.labelled[row] for row in rows.tolist()):
            own, rows = rows[: len(batch)], rows[len(batch) :]
            shards.append(Shard(fold, source.read(training.analyser.tokens(batch)), subjects[own]))
    ranking: Sequence[Part] = (_UNTRAINED, Ranked(_UNTRAINED_THRESHOLD))
    if (count := sum(shard.subjects.shape[0] for shard in shards)) >= _FEWEST:
        ranking = _ranking(source, shards, training)
        training.announce("Learning from all documents")
        source = Concepts(
            entries, source.usage, _labelled_documents(shards, len(entries)), source._labels
        )
    elif count:
        warn(
            f"Fewer than {_FEWEST} documents have subjects, so the model goes by the labels alone."
        )
    pipeline = Pipeline(training.analyser, (source, *ranking))
    report = {
        "concepts": len(entries),
        "subjects": int(subjects.sum()),
        "unknown_subjects": unknown,
    }
    return pipeline, report | {"held_out": _validated(pipeline, training)}


def _usage(entries: Sequence[Entry], training: Training) -> Floats:
    """How rare each label is in the text that the default model counted, and how topical."""
    counts = default_pipeline(training.analyser.language).part(Corpus).counts
    keys = training.analyser.keys([form for form, _ in forms_of(entries)])
    seen, _, repeated, _ = counts.phrases[short_keys(keys)]
    return np.array([counts.idf(seen), (repeated + 0.6) / (seen + 2)], np.float32)


def _labelled_documents(shards: Sequence[Shard], concepts: int) -> LabelledDocuments:
    keys = [np.zeros(0, np.uint64), *(shard.reading.terms[1] for shard in shards)]
    terms, times = np.unique(np.concatenate(keys), return_counts=True)
    terms, times = terms[times > 1], times[times > 1]
    subjects = vstack(
        [csr_array((0, concepts), dtype=np.float32), *(shard.subjects for shard in shards)],
        format="csr",
    )
    idf = np.log((subjects.shape[0] + 1) / times).astype(np.float32)
    vectors, named = (
        [csr_array((0, len(terms)), dtype=np.float32)],
        np.zeros((2, concepts), np.int32),
    )
    for _, reading, own in shards:
        vectors.append(vectors_of(over_terms(terms, *reading.terms, own.shape[0]), idf))
        document, concept = reading.matches[:2]
        named[0] += np.bincount(concept, minlength=concepts)
        named[1] += np.bincount(concept[cells_at(own, document, concept) > 0], minlength=concepts)
    stacked = vstack(vectors, format="csr")
    return LabelledDocuments(
        terms, idf, stacked, subjects, linear_weights(stacked, subjects), named
    )


def _ranking(source: Concepts, shards: Sequence[Shard], training: Training) -> Sequence[Part]:
    """Each fold's evidence comes from the other folds' documents, or it would leak."""
    rows, golds, owners = [], [], []
    wanted: list[int] = []
    for fold in range(_FOLDS):
        if len(wanted) >= _ENOUGH * 0.99:
            break
        training.announce(f"Weighing the evidence, fold {fold + 1}")
        known = _labelled_documents(
            [shard for shard in shards if shard.fold != fold], len(source.entries)
        )
        for _, reading, subjects in (shard for shard in shards if shard.fold == fold):
            if len(wanted) < _ENOUGH:
                document, concept, features = source.propose(reading, known)
                rows.append(np.transpose([features[name] for name in source.COLUMNS]))
                golds.append(cells_at(subjects, document, concept) > 0)
                owners.append(document + len(wanted))
                wanted += list(np.diff(subjects.indptr))
    examples, is_gold, owner = np.concatenate(rows), np.concatenate(golds), np.concatenate(owners)
    forest = _grown(examples, is_gold, training)
    scores = forest.forest.score(dict(zip(source.COLUMNS, examples.T, strict=True)), len(examples))
    return forest, Ranked(best_threshold(owner, probability(scores), is_gold, np.array(wanted))[0])


def _grown(examples: Floats, is_gold: Bools, training: Training) -> BoostedTrees:
    training.announce("Growing trees")
    share = min(1.0, _NEGATIVES / max(len(is_gold), 1))
    kept = is_gold | (np.random.default_rng(training.options["seed"]).random(len(is_gold)) < share)
    is_many = is_gold.sum() > 3000
    forest = boosting.grow(
        examples[kept],
        list(Concepts.COLUMNS),
        is_gold[kept],
        training,
        training.options["trees"],
        learning_rate=0.06 if is_many else 0.03,
        num_leaves=31 if is_many else 8,
        extra_trees=not is_many,
        max_delta_step=2,
    )
    return BoostedTrees(boosting.shifted(forest, np.log(share)))


def _validated(pipeline: Pipeline, training: Training) -> Report | None:
    if not training.valid:
        return None
    found = ((batch, pipeline.predict(batch, Limits())) for batch in batches(training.valid))
    evaluation = evaluate((pair for both in found for pair in zip(*both, strict=True)), "subjects")
    return {"documents": evaluation.documents, **evaluation.scores}
