"""What each feature does to a score: the change when it is made typical of the document."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from keyspan.arrays import Floats
from keyspan.pipeline.batch import SCORE, Batch
from keyspan.pipeline.parts import Part, Source
from keyspan.pipeline.reasons import Effects, typical


def effects(parts: Sequence[Part], batch: Batch) -> Effects:
    """Columns that have the same plain words change together, and all scorers run again."""
    steps = []
    columns: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        batch = part.apply(batch)
        steps.append((part, batch))
        for name, words in part.COLUMNS.items():
            columns[words].add(name)
    if SCORE not in batch.columns:
        return {}
    columns.pop("", None)
    return {words: batch.score - _score_without(names, steps) for words, names in columns.items()}


def _score_without(names: set[str], steps: Sequence[tuple[Part, Batch]]) -> Floats:
    batch = next(done for part, done in reversed(steps) if isinstance(part, Source))
    for part, done in steps:
        if part.reads():
            batch = part.apply(batch)
        elif not isinstance(part, Source):  # its columns cannot have changed
            batch = batch.with_columns({name: done.columns[name] for name in part.COLUMNS})
        batch = batch.with_values(_made_typical(batch, names & part.COLUMNS.keys()))
    return batch.score


def _made_typical(batch: Batch, names: set[str]) -> Mapping[str, Floats]:
    return {name: typical(batch[name], batch.pool.document) for name in names}
