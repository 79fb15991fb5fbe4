"""What happens to every method's phrases: exclusions go, and dictionary forms and pages come."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import Found, Lists, PhraseColumns
from keyspan.pipeline.limits import Count, Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.pipeline.steering import Steering
from keyspan.text.dictionary import dictionary_form, has_dictionary
from keyspan.text.matching import PhraseIndex

_SPARE = 30  # phrases, to take the place of those of a wrong length


@dataclass(frozen=True)
class Finishing:
    pipeline: Pipeline
    limits: Limits
    excluded: PhraseIndex | None
    explain: bool = False
    steering: Steering = field(default_factory=Steering)

    def __call__(self, documents: Sequence[Document]) -> Found:
        # Ask for more, so that the next best phrases take the place of excluded ones.
        wider = Limits(self._widened(self.limits.present), self._widened(self.limits.absent))
        distinct = {(one.title, one.text): one for one in documents}  # logs repeat themselves
        found = self.pipeline.predict(list(distinct.values()), wider, self.explain)
        if self.excluded or self.steering.limits_length:
            found = self._allowed(list(found))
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
        more = len(self.excluded or ()) + _SPARE * self.steering.limits_length
        return count if count in ("auto", 0) else int(count) + more

    def _allowed(self, found: Lists) -> Lists:
        every = list(chain.from_iterable(found))
        phrases, is_allowed = [one.phrase for one in every], np.ones(len(every), bool)
        if every and self.steering.limits_length:
            is_allowed &= self.steering.allows(phrases, self.pipeline.analyser)
        if every and self.excluded:
            is_allowed &= ~self.excluded.holds(phrases)
            for at, one in enumerate(every):
                if others := [*filter(None, [one.label]), *one.variants]:
                    is_allowed[at] &= not self.excluded.holds(others).any()
        is_one_list = isinstance(self.pipeline.parts[-1], Ranked)
        limited = self.limits.applied_to_all if is_one_list else self.limits.applied
        flags = iter(is_allowed.tolist())
        return [limited([one for one in own if next(flags)]) for own in found]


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
