"""What happens to every method's phrases: exclusions are dropped, and spans get their pages."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import Found, PhraseColumns
from keyspan.pipeline.limits import Count, Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.text.matching import PhraseIndex


@dataclass(frozen=True)
class Finishing:
    pipeline: Pipeline
    limits: Limits
    excluded: PhraseIndex | None
    explain: bool = False

    def __call__(self, documents: Sequence[Document]) -> Found:
        # Ask for more, so that the next best phrases take the place of excluded ones.
        wider = Limits(self._widened(self.limits.present), self._widened(self.limits.absent))
        distinct = {(one.title, one.text): one for one in documents}  # logs repeat themselves
        found = self.pipeline.predict(list(distinct.values()), wider, self.explain)
        if self.excluded:
            found = [self._allowed(keyphrases, self.excluded) for keyphrases in found]
        number = {text: at for at, text in enumerate(distinct)}
        numbers = [number[one.title, one.text] for one in documents]
        if isinstance(found, PhraseColumns) and not any(one.pages for one in documents):
            return found.of_documents(numbers)
        return list(map(_with_pages, map(list(found).__getitem__, numbers), documents))

    def _widened(self, count: Count) -> Count:
        return count if count in ("auto", 0) else int(count) + len(self.excluded or ())

    def _allowed(self, keyphrases: list[Keyphrase], excluded: PhraseIndex) -> list[Keyphrase]:
        unwanted = excluded.holds([one.phrase for one in keyphrases])
        if any(one.label for one in keyphrases):
            unwanted |= excluded.holds([one.label or "" for one in keyphrases])
        for at, one in enumerate(keyphrases):
            unwanted[at] |= bool(one.variants) and excluded.holds(one.variants).any()
        return self.limits.applied(list(compress(keyphrases, ~unwanted)))


def _with_pages(keyphrases: list[Keyphrase], document: Document) -> list[Keyphrase]:
    if not document.pages:
        return keyphrases.copy()

    def page(span: Span) -> int:
        if span.field == "title":
            return 1
        index = bisect_right(document.pages, span.start, key=lambda change: change[0])
        return document.pages[index - 1][1]

    return [
        replace(one, spans=tuple(replace(span, page=page(span)) for span in one.spans))
        for one in keyphrases
    ]
