"""What every method does: fit, predict a batch, and turn into arrays and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np

from keyspan.document import Document, Keyphrase
from keyspan.errors import InputError, OptionError
from keyspan.modelstore import Attached
from keyspan.parallel import Workers
from keyspan.text.candidates import Candidates, gold_pairs, phrase_pairs
from keyspan.text.tokens import Array

Count = int | Literal["auto"]
Report = dict[str, Any]


@dataclass(frozen=True)
class Limits:
    """The most present and absent phrases to give; `auto` gives the selected ones."""

    present: Count = 10
    absent: Count = "auto"

    def __post_init__(self) -> None:
        for name, count in (("k", self.present), ("absent", self.absent)):
            if count != "auto" and (not hasattr(count, "__index__") or int(count) < 0):
                raise OptionError(f"{name} is {count!r}. Give a whole number from 0, or 'auto'.")

    def applied(self, keyphrases: Sequence[Keyphrase]) -> list[Keyphrase]:
        """The best present phrases and then the best absent ones, of a list that is best first."""
        kept = []
        for present, most in ((True, self.present), (False, self.absent)):
            own = [one for one in keyphrases if one.present == present]
            kept += [one for one in own if one.selected] if most == "auto" else own[:most]
        return kept


@dataclass(frozen=True)
class Option:
    """A setting of a method: one of its `words`, or a number of the type and range of its ends."""

    default: float | str
    least: float = 0
    most: float = -1
    words: tuple[str, ...] = ()

    def check(self, name: str, value: object) -> float | str:
        if value in self.words:
            return str(value)
        kind = type(self.least)
        with suppress(ValueError):
            if self.least <= (number := kind(str(value))) <= self.most:
                return number
        numbers = (
            f"{'a whole number' if kind is int else 'a number'} from {self.least} to {self.most}"
        )
        wanted = [*self.words, *([numbers] if self.least < self.most else [])]
        raise OptionError(f"Option {name} is {value!r}. Give {' or '.join(wanted)}.")


SEED = Option(0, 0, 2**31 - 1)


def check_options(
    known: Mapping[str, Option], given: Mapping[str, object], owner: str = "This method"
) -> dict[str, Any]:
    """Every option's value: the given one if it is valid, or else the default."""
    for name in given.keys() - known.keys():
        choices = f"Choose from: {', '.join(known)}" if known else "It takes none"
        raise OptionError(f"{owner} has no option {name!r}. {choices}.")
    return {name: one.check(name, given.get(name, one.default)) for name, one in known.items()}


@dataclass(frozen=True)
class Training:
    """Everything that a method may learn from."""

    labelled: Sequence[Document]
    unlabelled: Sequence[Document]
    valid: Sequence[Document]
    language: str
    options: Mapping[str, Any]
    workers: Workers
    announce: Callable[[str], None]
    origin: str = ""  # a Hugging Face name or folder to build on
    checkpoints: Path | None = None  # where long training keeps what it needs to resume
    generator: "Method | None" = None  # whose phrases a ranker is to weigh with its own


def require_labels(training: Training, method: str) -> None:
    if not training.labelled:
        raise InputError(
            f"No document has keyphrases, which {method} needs. "
            "Name their column with --keyphrase-field."
        )


def coverage(training: Training, found: int) -> Report:
    """How many gold phrases are among the candidates. With none there is nothing to learn."""
    gold = sum(len(document.keyphrases or ()) for document in training.labelled)
    if not found:
        document = training.labelled[0]
        raise InputError(
            f"None of the {gold} gold keyphrases occurs in its document's text, so there is "
            f"nothing to learn: document {document.id!r} has {(document.keyphrases or ())[:3]}. "
            "Check --text-field, --keyphrase-field and --language, and join phrases with ';'."
        )
    return {"gold_phrases": gold, "gold_among_candidates": found}


class Method(ABC):
    OPTIONS: ClassVar[Mapping[str, Option]] = {}
    FEATURES_VERSION: ClassVar[int] = 1
    NEEDS_TRAINING: ClassVar[bool] = False
    GOES_ON: ClassVar[bool] = True  # whether training can start from an earlier model
    ORIGIN: ClassVar[str] = ""  # the Hugging Face model that it builds on by default

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        """Learn, on top of `base` if there is one, and report what was learned from."""

    @abstractmethod
    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        """Each document's keyphrases, which never depend on the other documents."""

    def configured(self, options: Mapping[str, object]) -> Self:
        """The same model with other values for the options that need no new training."""
        check_options({}, options, "A trained model of this method")
        return self

    @staticmethod
    def candidates(documents: Sequence[Document], language: str) -> Candidates:
        return Candidates(documents, language)

    def judge_candidates(self, documents: Sequence[Document], language: str) -> Array:
        """For each document, its candidates: all, the gold ones, the selected ones, and both."""
        candidates = self.candidates(documents, language)
        is_gold = candidates.among(*gold_pairs(candidates))
        found = self.predict(documents, language, Limits("auto", 0))
        phrases = [[one.phrase for one in keyphrases] for keyphrases in found]
        selected = candidates.among(*phrase_pairs(phrases, language))
        kinds = (None, is_gold, selected, is_gold & selected)
        return np.transpose(
            [np.bincount(candidates.document, one, len(documents)) for one in kinds]
        )

    @abstractmethod
    def to_arrays(self) -> dict[str, Array]: ...

    def files(self) -> Attached:
        """What is saved beside the arrays."""
        return Attached()

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Mapping[str, Array], attached: Attached) -> Self:
        """Undo `to_arrays` and `files`. From the default model's arrays, the untrained method."""
