"""The four objectives. Each turns a passage and a random generator into a source and a target."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from numpy.random import Generator

MASK = "\ue000"  # a private-use character, which stands for the tokenizer's own mask
SEPARATOR = ";"

Place = tuple[int, int]


class Example(NamedTuple):
    source: str
    target: str


class Salient(NamedTuple):
    phrase: str
    places: Sequence[Place]


@dataclass(frozen=True)
class Passage:
    """A document as the model reads it. Places are offsets into `whole`."""

    title: str
    text: str
    words: Sequence[Place] = ()
    spans: Sequence[Salient] = ()  # best first

    @property
    def lead(self) -> str:
        """The title as the first sentence."""
        stop = "" if self.title.endswith((".", "?", "!")) else "."
        return f"{self.title}{stop} " if self.title else ""

    @property
    def whole(self) -> str:
        return (self.lead + self.text).rstrip()


def joined(phrases: Iterable[str]) -> str:
    return f" {SEPARATOR} ".join(phrases)


def recover_spans(
    passage: Passage, random: Generator, span_rate: float, word_rate: float
) -> Example:
    """Salient span recovery."""
    return Example(_without_spans(passage, random, span_rate, word_rate), passage.whole)


def predict_spans(
    passage: Passage, random: Generator, span_rate: float, word_rate: float
) -> Example:
    """Salient span prediction."""
    source = _without_spans(passage, random, span_rate, word_rate)
    return Example(source, joined(span.phrase for span in passage.spans))


def fill_in(passage: Passage, random: Generator, mask_rate: float, mean_length: float) -> Example:
    """Text infilling. A span of no words adds a mask, as in BART's own pre-training."""
    words = passage.whole.split()
    left = int(mask_rate * len(words) + random.random())
    kept = len(words) - left
    lengths = []
    while left > 0:
        lengths.append(min(left, int(random.poisson(mean_length))))
        left -= lengths[-1]
    random.shuffle(lengths)
    # Spans go into the gaps between the words that stay, so that they never overlap.
    gaps = random.choice(kept + 1, len(lengths), replace=len(lengths) > kept + 1)
    for done, (gap, length) in enumerate(zip(sorted(gaps), lengths, strict=True)):
        words[gap + done : gap + done + length] = [MASK]
    return Example(" ".join(words), passage.whole)


def generate_title(passage: Passage, random: Generator) -> Example:
    """Title generation."""
    return Example(passage.text.removeprefix(passage.title).lstrip(), passage.title)


def _without_spans(passage: Passage, random: Generator, span_rate: float, word_rate: float) -> str:
    text = passage.whole
    salient, hidden = bytearray(len(text)), bytearray(len(text))
    masked = []
    longest_first = sorted(passage.spans, key=lambda span: -len(re.split(r"[ -]", span.phrase)))
    for start, end in (place for span in longest_first for place in span.places):
        salient[start:end] = b"\1" * (end - start)
        if not any(hidden[start:end]) and random.random() < span_rate:
            hidden[start:end] = salient[start:end]
            masked.append((start, end))
    others = (place for place in passage.words if not any(salient[slice(*place)]))
    masked += [place for place in others if random.random() < word_rate]
    edges = [0, *(edge for place in sorted(masked) for edge in place), len(text)]
    return MASK.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
