"""What is found about a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from keyspan.document import Document


@dataclass(frozen=True)
class Trend:
    """`q` is the share of such findings that chance would give."""

    kind: Literal["rising", "falling", "distinctive"]
    group: str | None  # of which it is distinctive
    q: float


@dataclass(frozen=True)
class CorpusPhrase:
    phrase: str
    variants: tuple[str, ...]
    theme: int  # its place among the themes
    documents: int  # that have it
    x: float  # on the map, from 0 to 1
    y: float
    counts: tuple[int, ...]  # in each period or group
    trends: tuple[Trend, ...]
    examples: tuple[int, ...] = field(repr=False)  # the places of its documents, the best first


@dataclass(frozen=True)
class Theme:
    name: str
    phrases: tuple[str, ...]  # the most telling first
    documents: tuple[str, ...] = field(repr=False)  # their ids, the most typical first
    counts: tuple[int, ...]
    trends: tuple[Trend, ...]
    places: tuple[int, ...] = field(repr=False)  # of those documents


@dataclass(frozen=True, repr=False)
class Report:
    """A corpus's themes, keyphrases and trends."""

    themes: tuple[Theme, ...]
    phrases: tuple[CorpusPhrase, ...]
    links: tuple[tuple[int, int, float], ...]  # two places among the phrases, and their cosine
    documents: tuple[Document, ...]  # each record once
    by: str | None
    in_time: bool
    groups: Mapping[str, int]  # the periods or groups, with their numbers of documents
    group_of: tuple[int, ...]  # each document's place among those, or -1
    left_out: Mapping[str, int]
