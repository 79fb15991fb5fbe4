"""Whether a model was scored on documents that it had learned from."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from zlib import crc32

from keyspan.document import Document

_SKETCH_SIZE = 64
_MOST_SEEN = 0.3  # of the scored documents; work orders repeat, so a few are no sign


def sketch(documents: Sequence[Document]) -> list[int]:
    """Return the documents' smallest checksums: a fair sample of them, which holds no text."""
    return sorted(_checksums(documents))[:_SKETCH_SIZE]


def were_seen(documents: Sequence[Document], training: Mapping[str, Any] | None) -> bool:
    """Tell whether many of the documents were labelled ones of this training or an earlier one."""
    checksums = _checksums(documents)
    for learned in _sketches(training):
        is_whole = len(learned) < _SKETCH_SIZE
        comparable = {number for number in checksums if is_whole or number <= learned[-1]}
        if len(comparable.intersection(learned)) > _MOST_SEEN * len(comparable):
            return True
    return False


def _sketches(training: Mapping[str, Any] | None) -> Iterator[list[int]]:
    while training:
        yield training.get("sketch", [])
        training = training.get("base")


def _checksums(documents: Sequence[Document]) -> set[int]:
    texts = (f"{document.title}\n{document.text}" for document in documents)
    return {crc32(text.encode(errors="replace")) for text in texts}
