"""The values that pass between readers, methods and writers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, make_dataclass
from functools import cache
from operator import attrgetter
from typing import Any, Literal

Field = Literal["title", "text"]

MOST_CHARACTERS = 20_000_000  # in one document
BATCH_CHARACTERS = 500_000
_BATCH_DOCUMENTS = 2000


@dataclass(frozen=True, slots=True)
class Document:
    """A text to find keyphrases in. `keyphrases` holds its labels, or None if it has none."""

    text: str
    id: str = ""
    title: str = ""
    keyphrases: tuple[str, ...] | None = None
    stemmed_alternatives: tuple[tuple[str, ...], ...] | None = None
    doi: str = ""
    # For a PDF: each offset in `text` at which the page changes, with the new page's number.
    pages: tuple[tuple[int, int], ...] = ()
    # The columns of the record that the document came from.
    fields: Mapping[str, object] = field(default_factory=dict, compare=False, repr=False)
    subjects: tuple[str, ...] | None = None  # its labels as the URIs of a thesaurus
    source: str = field(default="", compare=False, repr=False)  # the file that its record is in
    file_language: str = field(default="", compare=False, repr=False)  # which a short note takes
    # Whether a list of its own keyphrases stays in the text when it is learned from or scored.
    keeps_keywords: bool = field(default=False, compare=False, repr=False)
    # Its row's label in the index of a pandas frame, with the names of the index's levels.
    frame_index: tuple[object, tuple[object, ...]] | None = field(
        default=None, compare=False, repr=False
    )

    def __reduce__(self) -> tuple[type["Document"], tuple[object, ...]]:
        """Workers get documents by pickle, whose own way with slots is several times slower."""
        return type(self), attrgetter(*Document.__slots__)(self)


@dataclass(frozen=True, slots=True)
class Span:
    """Where a phrase stands: `getattr(document, field)[start:end]`."""

    field: Field
    start: int
    end: int
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Reason:
    """A feature in plain words, and how far it raised a phrase's score: below 0 it lowered it."""

    feature: str
    effect: float


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """A phrase with its score. `selected` marks those that the model believes in."""

    phrase: str
    score: float
    present: bool = True
    selected: bool = True
    spans: tuple[Span, ...] = ()
    label: str | None = None  # from a vocabulary: the preferred name
    type: str | None = None
    why: tuple[Reason, ...] = ()  # if an explanation was asked for
    variants: tuple[str, ...] = ()  # its abbreviation or long form, where the text defines one
    negated: bool = False  # from a vocabulary: the text only denies it, as in "no leaks"
    uri: str | None = None  # from a thesaurus
    lemma: str | None = None  # the form to count and filter by


@dataclass(frozen=True, slots=True)
class Term:
    """A word or phrase of a whole corpus, with its other spellings, the most frequent first."""

    term: str
    score: float
    documents: int  # that have the term itself, whatever its guessed variants
    variants: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()  # those variants that may mean something else


@cache
def mutable(kind: type) -> Any:
    """A frozen dataclass is slow to make. Make one of this twin, then set its `__class__`."""
    declared = [
        (field.name, field.type, None if field.default is MISSING else field.default)
        for field in fields(kind)
    ]
    return make_dataclass(kind.__name__, declared, repr=False, eq=False, slots=True)


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Batches large enough to pay for array calls, and small enough to stay in the cache."""
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.title) + len(document.text)
        if characters >= BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
