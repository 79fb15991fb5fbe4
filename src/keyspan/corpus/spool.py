"""Reading a stream of documents several times, without holding it in memory."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from keyspan.document import Document


@contextmanager
def spooled(documents: Iterable[Document]) -> Iterator[Callable[[], Iterator[Document]]]:
    """Gives a function that starts one more pass over the titles and texts."""
    with tempfile.TemporaryFile("w+") as spool:
        spool.writelines(json.dumps([one.id, one.title, one.text]) + "\n" for one in documents)

        def again() -> Iterator[Document]:
            spool.seek(0)
            return (Document(text, id, title) for id, title, text in map(json.loads, spool))

        yield again
