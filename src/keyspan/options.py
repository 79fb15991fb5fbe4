"""The options of methods and of a pipeline's parts, each declared with its valid values."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from keyspan.errors import OptionError


@dataclass(frozen=True)
class Option:
    """One of its `words`, or a number of the type and range of its ends."""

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
SWITCH = Option(0, 0, 1)
PROBABILITY = Option(0.25, 0.0, 1.0)


def check_options(
    known: Mapping[str, Option], given: Mapping[str, object], owner: str = "This method"
) -> dict[str, Any]:
    """Every option's value: the given one if it is valid, or else the default."""
    for name in given.keys() - known.keys():
        choices = f"Choose from: {', '.join(known)}" if known else "It takes none"
        raise OptionError(f"{owner} has no option {name!r}. {choices}.")
    return {
        name: declared.check(name, given.get(name, declared.default))
        for name, declared in known.items()
    }
