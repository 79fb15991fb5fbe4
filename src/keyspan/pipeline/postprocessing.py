"""What happens to every method's phrases: exclusions go, and lemmas and pages come."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat

from keyspan.document import Document, Keyphrase, Span
from keyspan.phrase_columns import Found, Lists, PhraseColumns
from keyspan.pipeline.exclusion import Exclusion
from keyspan.pipeline.limits import Count, Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.pipeline.steering import Steering
from keyspan.text.same_term import lemma

_SPARE = 30  # phrases, to take the place of those of a wrong length


@dataclass(frozen=True)
class Postprocessing:
    pipeline: Pipeline
    limits: Limits
    excluded: Exclusion | None
    explain: bool = False
    steering: Steering = field(default_factory=Steering)

    def __call__(self, documents: Sequence[Document]) -> Found:
        # Ask for more, so that the next best phrases take the place of excluded ones.
        wider = Limits(self._widened(self.limits.present), self._widened(self.limits.absent))
        distinct = {
            (document.title, document.text): document for document in documents
        }  # logs repeat themselves
        texts = list(distinct.values())
        found = self.pipeline.predict(texts, wider, self.explain)
        if self.excluded or self.steering.limits_length:
            found = self._allowed(list(found), texts)
        found = _with_lemmas(found, texts, self.pipeline.analyser.language)
        number = {text: index for index, text in enumerate(distinct)}
        numbers = [number[document.title, document.text] for document in documents]
        if isinstance(found, PhraseColumns) and not any(document.pages for document in documents):
            return found.of_documents(numbers)
        return list(map(_with_pages, map(list(found).__getitem__, numbers), documents))

    def _widened(self, count: Count) -> Count:
        more = len(self.excluded or ()) + _SPARE * self.steering.limits_length
        return count if count in ("auto", 0) else int(count) + more

    def _allowed(self, found: Lists, documents: Sequence[Document]) -> Lists:
        if self.steering.limits_length and any(found):
            phrases = [keyphrase.phrase for keyphrase in chain.from_iterable(found)]
            fits = iter(self.steering.allows(phrases, self.pipeline.analyser).tolist())
            found = [[keyphrase for keyphrase in own if next(fits)] for own in found]
        if excluded := self.excluded:
            found = [
                [keyphrase for keyphrase in own if not excluded.excludes(keyphrase, document)]
                for own, document in zip(found, documents, strict=True)
            ]
        is_one_list = isinstance(self.pipeline.parts[-1], Ranked)
        return list(map(self.limits.applied_to_all if is_one_list else self.limits.applied, found))


def _with_lemmas(found: Found, documents: Sequence[Document], language: str) -> Found:
    """Add each phrase's lemma. An abbreviation that the text defines gets its long form's."""

    def with_lemma(keyphrase: Keyphrase, document: Document) -> Keyphrase:
        long_form = max((keyphrase.phrase, *keyphrase.variants), key=len)
        return replace(keyphrase, lemma=lemma(long_form, document, language))

    if not isinstance(found, PhraseColumns):
        return [
            [with_lemma(keyphrase, document) for keyphrase in keyphrases]
            for keyphrases, document in zip(found, documents, strict=True)
        ]
    long_forms, owners = found.phrase.copy(), [Document("")] * len(found.phrase)
    for row, variant in found.variant.items():
        long_forms[row] = max(long_forms[row], variant, key=len)
    for rows, document in zip(found.rows, documents, strict=True):
        owners[rows] = [document] * (rows.stop - rows.start)
    amended = {row: with_lemma(keyphrase, owners[row]) for row, keyphrase in found.amended.items()}
    lemmas = list(map(lemma, long_forms, owners, repeat(language)))
    return replace(found, lemma=lemmas, amended=amended)


def _with_pages(keyphrases: list[Keyphrase], document: Document) -> list[Keyphrase]:
    if not document.pages:
        return keyphrases.copy()

    def page(span: Span) -> int:
        if span.field == "title":
            return 1
        index = bisect_right(document.pages, span.start, key=lambda change: change[0])
        return document.pages[index - 1][1]

    return [
        replace(keyphrase, spans=tuple(replace(span, page=page(span)) for span in keyphrase.spans))
        for keyphrase in keyphrases
    ]
