"""What happens to every method's phrases: exclusions go, and dictionary forms and pages come."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import Found, PhraseColumns
from keyspan.pipeline.limits import Count, Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.text.dictionary import dictionary_form, has_dictionary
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
        if has_dictionary(language := self.pipeline.analyser.language):
            found = [
                [replace(one, lemma=dictionary_form(one.phrase, language)) for one in own]
                for own in found
            ]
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
        allowed = list(compress(keyphrases, ~unwanted))
        if isinstance(self.pipeline.parts[-1], Ranked):
            return self.limits.applied_to_all(allowed)
        return self.limits.applied(allowed)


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
