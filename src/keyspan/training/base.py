"""A method is a recipe for a pipeline: which parts it has, and how they are trained."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from keyspan.document import Document
from keyspan.errors import InputError, option
from keyspan.options import Option
from keyspan.pipeline.pipeline import Pipeline
from keyspan.readers.entry import Entry
from keyspan.runtime.workers import Workers
from keyspan.text.analyser import Analyser

Report = dict[str, Any]


@dataclass(frozen=True)
class Training:
    """Everything that a method may learn from."""

    labelled: Sequence[Document]
    unlabelled: Sequence[Document]
    valid: Sequence[Document]
    analyser: Analyser
    options: Mapping[str, Any]
    workers: Workers
    announce: Callable[[str], None]
    origin: str = ""  # a Hugging Face name or folder to build on
    checkpoints: Path | None = None  # where long training keeps what it needs to resume
    generator: Pipeline | None = None  # whose phrases a ranker is to weigh with its own
    vocabulary: Sequence[Entry] = ()  # whose concepts a thesaurus's model ranks


class Method(ABC):
    OPTIONS: ClassVar[Mapping[str, Option]] = {}
    NEEDS_TRAINING: ClassVar[bool] = False
    CAN_CONTINUE: ClassVar[bool] = True  # whether training can start from an earlier model
    ORIGIN: ClassVar[str] = ""  # the bundled or Hugging Face model that it builds on by default

    @abstractmethod
    def train(self, training: Training, base: Pipeline | None) -> tuple[Pipeline, Report]:
        """Learn, on top of `base` if there is one, and report what was learned from."""

    def untrained(self, default: Pipeline) -> Pipeline:
        """Unless it NEEDS_TRAINING, a method can borrow what it needs from the default model."""
        return default


def require_text(documents: Iterable[Document]) -> None:
    if not any(document.text.strip() or document.title for document in documents):
        raise InputError("There is no text to learn from. Give at least one document.")


def require_labels(training: Training, method: str) -> None:
    if not training.labelled:
        raise InputError(
            f"No document has keyphrases, which {method} needs. Name their column with "
            f"{option('keyphrase_field')}."
        )


def coverage(training: Training, found: int) -> Report:
    """How many gold phrases are among the candidates. With none there is nothing to learn."""
    gold = sum(len(document.keyphrases or ()) for document in training.labelled)
    if not found:
        document = training.labelled[0]
        raise InputError(
            f"None of the {gold} gold keyphrases occurs in its document's text, so there is "
            f"nothing to learn: document {document.id!r} has {(document.keyphrases or ())[:3]}. "
            f"Check {option('text_field')}, {option('keyphrase_field')} and {option('language')}, "
            "and join phrases with ';'."
        )
    return {"gold_phrases": gold, "gold_among_candidates": found}
