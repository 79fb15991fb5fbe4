"""The values that pass between readers, methods and writers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Document:
    """A text to find keyphrases in. `keyphrases` holds its labels, or None if it has none."""

    text: str
    id: str = ""
    title: str = ""
    keyphrases: tuple[str, ...] | None = None
    stemmed_alternatives: tuple[tuple[str, ...], ...] | None = None


@dataclass(frozen=True, slots=True)
class Span:
    """Where a phrase stands: `getattr(document, field)[start:end]`."""

    field: Literal["title", "text"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A phrase with its score. `selected` marks those that the model believes in."""

    phrase: str
    score: float
    present: bool = True
    selected: bool = True
    spans: tuple[Span, ...] = ()
