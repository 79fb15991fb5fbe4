"""What every method does: fit, predict a batch, and turn into arrays and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

from keyspan.document import Document, Keyphrase
from keyspan.errors import OptionError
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


@dataclass(frozen=True)
class Option:
    """A setting of a method. Its values have the type of its default."""

    default: float
    least: float
    most: float

    def check(self, name: str, value: object) -> float:
        kind = type(self.default)
        try:
            number = kind(str(value))
        except ValueError:
            number = float("nan")
        if not self.least <= number <= self.most:
            wanted = "a whole number" if kind is int else "a number"
            raise OptionError(
                f"Option {name} is {value!r}. Give {wanted} from {self.least} to {self.most}."
            )
        return number


@dataclass(frozen=True)
class Training:
    """Everything that a method may learn from."""

    labelled: Sequence[Document]
    unlabelled: Sequence[Document]
    valid: Sequence[Document]
    language: str
    options: Mapping[str, Any]
    jobs: int
    announce: Callable[[str], None]


class Method(ABC):
    OPTIONS: ClassVar[Mapping[str, Option]] = {}
    FEATURES_VERSION: ClassVar[int] = 1

    @classmethod
    def check_options(cls, given: Mapping[str, object]) -> dict[str, Any]:
        """Every option's value: the given one if it is valid, or else the default."""
        for name in given.keys() - cls.OPTIONS.keys():
            known = f"Choose from: {', '.join(cls.OPTIONS)}" if cls.OPTIONS else "It takes none"
            raise OptionError(f"This method has no option {name!r}. {known}.")
        return {
            name: option.check(name, given.get(name, option.default))
            for name, option in cls.OPTIONS.items()
        }

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, base: Self | None) -> tuple[Self, Report]:
        """Learn, on top of `base` if there is one, and report what was learned from."""

    @abstractmethod
    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        """Each document's keyphrases, which never depend on the other documents."""

    @abstractmethod
    def to_arrays(self) -> dict[str, Array]: ...

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """The reverse of `to_arrays`. Given the default model's arrays, the untrained method."""
