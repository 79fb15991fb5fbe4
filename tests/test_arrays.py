"""The array routines on the hot path, each against the slow and plain way."""

from collections import Counter

import lightgbm
import numpy as np
import pytest

from keyspan.arrays import descending_order, distinct, stable_order
from keyspan.corpus.table import Table
from keyspan.corpus.tally import add_up
from keyspan.papers.toolkit.statistics import NounPhraseCounts
from keyspan.pipeline.scorers.forest import Forest


def counted(keys):
    return Table.count(keys, [np.ones(len(keys))])


@pytest.mark.parametrize("leaves", [2, 7, 32])
@pytest.mark.parametrize("missing_in_training", [0, 0.2])
def test_forest_scores_as_lightgbm_does_in_a_batch_of_any_size(leaves, missing_in_training):
    random, names = np.random.default_rng(leaves), list("abcdef")
    rows = random.normal(size=(17_000, 6)).round(1).astype(np.float32)
    labels = rows[:, 0] * rows[:, 1] + random.normal(size=len(rows)) > rows[:, 2]
    rows[random.random(rows.shape) < missing_in_training * labels[:, None]] = np.nan
    settings = {"objective": "binary", "num_leaves": leaves, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(rows, labels), 45)
    forest = Forest.from_lightgbm(booster.dump_model()["tree_info"], names)
    rows[random.random(rows.shape) < 0.1] = np.nan

    def scores(size):
        return forest.score(dict(zip(names, rows[:size].T, strict=True)), size).tolist()

    whole = scores(len(rows))
    assert whole == pytest.approx(booster.predict(rows, raw_score=True, num_threads=1), abs=1e-4)
    for size in (0, 1, 65, 300):
        assert scores(size) == whole[:size]


@pytest.mark.parametrize(("kind", "most"), [("u4", 50), ("u4", 2**32), ("u8", 2**64)])
@pytest.mark.parametrize("size", [1, 20_000])
def test_table_gives_each_keys_count(kind, most, size):
    random = np.random.default_rng(size)
    known, unknown = random.integers(most, size=(2, size), dtype=kind)
    table, counts = counted(known), Counter(known.tolist())
    asked = np.concatenate([np.array([0, most - 1], kind), known, unknown])
    for keys in (asked, asked[:5]):
        assert table[keys][0].tolist() == [counts[key] for key in keys.tolist()]


@pytest.mark.parametrize("size", [0, 1, 1024, 5000])
def test_packed_sorts_agree_with_numpy(size):
    random = np.random.default_rng(size)
    small, large = (random.integers(most, size=size, dtype="u8") for most in (50, 2**64))
    for numbers in (small, large, small | np.uint64(2**63)):
        assert stable_order(numbers).tolist() == np.argsort(numbers, kind="stable").tolist()
        places, ranks = distinct(numbers)
        assert numbers[places].tolist() == sorted(set(numbers.tolist()))
        assert numbers[places][ranks].tolist() == numbers.tolist()
    values = random.choice([np.nan, np.inf, 0.0, -0.0, 1, np.nextafter(1, 2), -1, -1e-300], size)
    assert descending_order(values).tolist() == np.argsort(-values, kind="stable").tolist()


def test_counts_stay_bounded_and_keep_the_frequent():
    keys = np.random.default_rng(0).zipf(1.2, 100_000).astype(np.uint32)
    parts = [counted(part) for part in np.split(keys, 100)]
    exact, bounded = (add_up(parts, counted(keys[:0]), rows) for rows in (100_000, 2000))
    assert exact.counts.tolist() == counted(keys).counts.tolist()
    assert len(bounded) <= 3000 < len(exact)
    frequent = exact.pruned(200).keys
    assert bounded[frequent] == pytest.approx(exact[frequent], rel=0.05)


def test_noun_phrase_counts_merge_across_shards():
    corpus = [{"heat pump": 2, "pump": 1}, {}, {"heat": 1}, {"ionic liquid": 3, "heat pump": 1}]
    parts = [NounPhraseCounts.of(part) for part in ([], corpus[:2], corpus[2:])]
    merged, whole = NounPhraseCounts.merge(parts), NounPhraseCounts.of(corpus)
    for document in (*corpus, {"liquid heat": 1, "valve": 2}):
        assert merged.statistics(document).tolist() == whole.statistics(document).tolist()
        assert np.isfinite(merged.pruned(3).statistics(document)).all()
