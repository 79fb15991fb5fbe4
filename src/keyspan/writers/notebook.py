"""A document's keyphrases, which a notebook shows marked in its text."""

from keyspan.document import Document, Keyphrase

_STYLE = """
.keyspan .text { max-height: 24rem; overflow-y: auto; white-space: pre-wrap; }
.keyspan h2 { font-size: 1.1em; }
.keyspan h3, .keyspan small { font-size: 0.8em; opacity: 0.7; }
.keyspan mark, .keyspan button { padding: 0; border: 0; background: none; color: inherit; }
.keyspan button { margin: 0.1em; padding: 0.1em 0.5em; border-radius: 0.3em; }
.keyspan .selected { background: #f5c21b66; }
.keyspan .weak { background: #f5c21b26; }
.keyspan .absent { border: 1px dashed; }
"""


class Highlighted(list[Keyphrase]):
    def __init__(self, document: Document, keyphrases: list[Keyphrase]) -> None:
        super().__init__(keyphrases)
        self._document = document

    def __reduce__(self) -> tuple[type[list[Keyphrase]], tuple[list[Keyphrase]]]:
        """A copy is a plain list, so a stored result holds no more of the text than its phrases."""
        return list, (list(self),)

    def _repr_html_(self) -> str:
        from keyspan.writers.page import article

        shown = article(self._document, list(enumerate(self)), [])
        return f'<div class="keyspan"><style>{_STYLE}</style>{shown}</div>'
