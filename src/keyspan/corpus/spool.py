"""Documents that can be read several times, without being held in memory."""

import json
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

from keyspan.document import Document
from keyspan.runtime.atomic import naming


class Spool(Sequence[Document]):
    """The ids, titles and texts, in a private temporary file."""

    def __init__(self, documents: Iterable[Document] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.raw.close)  # what is not yet written is of no use
        self._starts, self._end = array("q"), 0
        self.extend(documents)

    def extend(self, documents: Iterable[Document]) -> None:
        self._file.seek(self._end)
        with naming(Path(tempfile.gettempdir())):
            for document in documents:
                self._starts.append(self._end)
                line = json.dumps([document.id, document.title, document.text]).encode() + b"\n"
                self._end += self._file.write(line)
            self._file.flush()

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        self._file.seek(self._starts[index])
        name, title, text = json.loads(self._file.readline())
        return Document(text, name, title)

    def sample(self, size: int) -> Sequence[Document]:
        """Documents of about so many bytes in all, drawn by a fixed seed and kept in order."""
        if self._end <= size:
            return self
        drawn = Random(0).sample(range(len(self)), ceil(len(self) * size / self._end))
        return Spool(map(self.__getitem__, sorted(drawn)))
