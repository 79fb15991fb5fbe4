"""Ranking a thesaurus's concepts, as a method."""

from collections.abc import Mapping
from typing import ClassVar

from keyspan.errors import InputError
from keyspan.options import SEED, Option
from keyspan.pipeline.pipeline import Pipeline
from keyspan.readers.entry import merged
from keyspan.training.base import Method, Report, Training


class Thesaurus(Method):
    OPTIONS: ClassVar[Mapping[str, Option]] = {"trees": Option(200, 1, 5000), "seed": SEED}
    NEEDS_TRAINING: ClassVar[bool] = True
    CAN_CONTINUE: ClassVar[bool] = False

    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        from keyspan.training.thesaurus.training import train_subjects  # it imports LightGBM

        entries = [entry for entry in training.vocabulary if entry.state == "accepted"]
        if not training.analyser.keys([entry.label for entry in entries[:1000]]).any():
            raise InputError(
                "The vocabulary has no terms. Give SKOS, Annif's TSV, or one term a line."
            )
        return train_subjects(training, merged(entries))
