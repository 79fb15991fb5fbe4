"""One round of training: counts, features out of fold, scorers, and a held-out check."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from keyspan.corpus.counts import CorpusCounts, count_corpus
from keyspan.errors import InputError, option
from keyspan.pipeline.batch import SCORE
from keyspan.pipeline.corpus import Corpus
from keyspan.pipeline.features.base_score import BaseScore
from keyspan.pipeline.features.label_rates import LabelRates
from keyspan.pipeline.features.salience import Salience
from keyspan.pipeline.parts import Part
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.registry import PARTS
from keyspan.pipeline.scorers.compound_prior import CompoundPrior
from keyspan.pipeline.scorers.length_prior import LengthPrior
from keyspan.pipeline.selectors.threshold import Threshold
from keyspan.pipeline.sources.ngrams import NGrams
from keyspan.pipeline.sources.phrase_bank import PhraseBank
from keyspan.text.candidates import NOTE_WORDS
from keyspan.text.lang import get_language
from keyspan.training.base import Report, Training, coverage
from keyspan.training.ranker import calibration, examples
from keyspan.training.ranker.absent import train_absent_pass
from keyspan.training.ranker.adaptation import with_own_labels
from keyspan.training.ranker.examples import VALID, Shard
from keyspan.training.ranker.scorers import train_scorers

# What the trees learn from, beside the label rates.
FEATURE_GROUPS = (
    *("position", "boundaries", "spelling", "word_use", "rarity"),
    *("parts_of_speech", "prominence", "register"),
)
_BEYOND_THE_TAGGER = ("word_classes",)  # for notes, and for other languages than English

_SOME_PROSE = 0.2  # of the documents
_SPLITS = 5
_ENOUGH_TO_HOLD_OUT = 3000  # documents from which one fold is check enough
_ENOUGH_HELD_OUT = 400

Train = Callable[[Sequence[Shard]], tuple[Part, ...]]


def train_ranker(training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
    """A round on top of `base` keeps its parts, and adds scorers that also read its score."""
    if not training.labelled and base is None:
        raise InputError(
            "No document has keyphrases, and there is no model to adapt. Name their column with "
            f"{option('keyphrase_field')}, or leave out {option('base', 'none')}."
        )
    training.announce("Counting phrases")
    least = training.options["min_count"]
    background = [count_corpus(training.unlabelled, training.analyser, training.workers)]
    if base:
        background.append(base.part(Corpus).counts)
    earlier = (
        _with_labels_only(base) if base else Pipeline(training.analyser, (NGrams(), Threshold()))
    )
    if not training.labelled:
        corpus = CorpusCounts.merge(background).pruned(least)
        training.announce("Learning from the model's own keyphrases")
        parts = _uncounted(with_own_labels(earlier, training.unlabelled))
        return Pipeline(training.analyser, (Corpus(corpus), *parts)), {}

    shards = examples.cut_into_folds(training, earlier.offered)
    report = coverage(
        training, sum(int(shard.is_gold.sum()) for shard in shards if shard.fold != VALID)
    )
    training.announce("Describing candidates")
    lengths = np.concatenate(
        [shard.batch.tokens.lengths for shard in shards if shard.fold != VALID]
    )
    has_prose = np.mean(lengths > NOTE_WORDS) > _SOME_PROSE
    groups: tuple[str, ...] = FEATURE_GROUPS
    if not has_prose or not get_language(training.analyser.language).HAS_TAGGER:
        groups += _BEYOND_THE_TAGGER
    (scoring, selector), *absent_passes = earlier.passes
    describing, columns = _description(_uncounted(scoring), groups, continues=base is not None)
    shards, corpus, labels = examples.described(shards, background, describing, columns, least)
    valid = [shard for shard in shards if shard.fold == VALID]
    shards = shards[: len(shards) - len(valid)]

    priors: list[Part] = [Salience(), LengthPrior.of(lengths)]
    if has_prose:  # a model of notes parts them as its labels do
        priors.append(CompoundPrior())
    train = partial(train_scorers, columns=columns, priors=priors, training=training)
    scorers, held_out = _train_and_hold_out(train, shards, valid, training)
    if base:
        blend = calibration.fit_blend(held_out, (*BaseScore.COLUMNS, SCORE))
        scorers, held_out = (*scorers, blend), [shard.through([blend]) for shard in held_out]
    report["held_out"] = None
    if any(shard.is_gold.any() for shard in held_out):
        selector = calibration.fit_selector(held_out)
        report["held_out"] = calibration.held_out_scores(selector, held_out, training)

    parts = [Corpus(corpus), *describing, labels, *scorers, selector]
    parts += [part for absent_pass in absent_passes for part in absent_pass.parts]
    if training.options["absent"]:
        training.announce("Learning absent phrases")
        shards = [shard.through(scorers).with_score_alone() for shard in shards]
        parts += train_absent_pass(shards, corpus, training)
    return Pipeline(training.analyser, tuple(parts)), report


def _with_labels_only(base: Pipeline) -> Pipeline:
    parts = (
        part.with_labels_only() if isinstance(part, PhraseBank) else part for part in base.parts
    )
    return Pipeline(base.analyser, tuple(parts))


def _uncounted(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if not isinstance(part, Corpus)]


def _description(
    earlier: Sequence[Part], names: Sequence[str], continues: bool
) -> tuple[list[Part], list[str]]:
    """The parts that come before this round's own, and the columns that its trees read."""
    groups = [PARTS["features", name] for name in names]
    added = [group() for group in groups if group not in map(type, earlier)]
    columns = [name for group in (*groups, LabelRates) for name in group.COLUMNS]
    if continues:
        return [*earlier, BaseScore(), *added], [*columns, *BaseScore.COLUMNS]
    return [*earlier, *added], columns


def _train_and_hold_out(
    train: Train, shards: list[Shard], valid: list[Shard], training: Training
) -> tuple[tuple[Part, ...], list[Shard]]:
    """The scorers to keep, and some shards as scored by scorers that had not seen them."""
    if not valid and len(training.labelled) >= _ENOUGH_TO_HOLD_OUT and shards[-1].fold > 0:
        valid = [shard for shard in shards if shard.fold == shards[-1].fold]
        shards = shards[: -len(valid)]
    training.announce("Growing trees")
    scorers = train(shards)
    held_out = [shard.through(scorers) for shard in valid]
    for split in range(_SPLITS if not valid and shards[-1].fold >= _SPLITS - 1 else 0):
        if sum(len(shard.documents) for shard in held_out) >= _ENOUGH_HELD_OUT:
            break
        training.announce(f"Cross-validating, split {split + 1}")
        others = train([shard for shard in shards if shard.fold % _SPLITS != split])
        held_out += [shard.through(others) for shard in shards if shard.fold % _SPLITS == split]
    return scorers, held_out
