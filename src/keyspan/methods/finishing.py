"""What happens to every method's phrases: exclusions are dropped, and spans get their pages."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from keyspan.document import Document, Keyphrase, Span
from keyspan.methods.base import Count, Limits
from keyspan.text.words import normal_form

Predict = Callable[[Sequence[Document], str, Limits], list[list[Keyphrase]]]


@dataclass(frozen=True)
class Finishing:
    predict: Predict
    language: str
    limits: Limits
    excluded: frozenset[str]  # normal forms

    def __call__(self, documents: Sequence[Document]) -> list[list[Keyphrase]]:
        # Ask for more, so that the next best phrases take the place of excluded ones.
        wider = Limits(self._widened(self.limits.present), self._widened(self.limits.absent))
        found = self.predict(documents, self.language, wider)
        if self.excluded:
            found = [self._allowed(keyphrases) for keyphrases in found]
        return [
            [_with_pages(one, document) for one in keyphrases] if document.pages else keyphrases
            for document, keyphrases in zip(documents, found, strict=True)
        ]

    def _widened(self, count: Count) -> Count:
        return count if count in ("auto", 0) else int(count) + len(self.excluded)

    def _allowed(self, keyphrases: list[Keyphrase]) -> list[Keyphrase]:
        allowed = [
            one
            for one in keyphrases
            if self.excluded.isdisjoint(
                normal_form(name, self.language) for name in (one.phrase, one.label) if name
            )
        ]
        return self.limits.applied(allowed)


def _with_pages(keyphrase: Keyphrase, document: Document) -> Keyphrase:
    def page(span: Span) -> int:
        if span.field == "title":
            return 1
        index = bisect_right(document.pages, span.start, key=lambda change: change[0])
        return document.pages[index - 1][1]

    return replace(keyphrase, spans=tuple(replace(one, page=page(one)) for one in keyphrase.spans))
