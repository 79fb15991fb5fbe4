"""The spaCy component: `nlp.add_pipe("keyspan")`."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

import keyspan
from keyspan.document import Keyphrase, Reason, Span

_NAME = "keyphrases"
_STORED = "keyspan.keyphrases"  # as plain values, which spaCy can send between processes


class KeyphraseComponent:
    """Sets `doc._.keyphrases`, and their mentions as `doc.spans["keyphrases"]`."""

    def __init__(self, model: str | None, language: str | None, options: dict[str, Any]) -> None:
        self._source, self._language, self._options = model, language, options
        _declare()

    @cached_property
    def _model(self) -> "keyspan.Model":
        """Opened late, as a saved pipeline brings its own copy."""
        return keyspan.load(self._source, language=self._language)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        _declare()  # a new process has not made the component
        for batch in minibatch(docs, batch_size):
            results = self._model.pipe([doc.text for doc in batch], **self._options)
            for doc, (_, found) in zip(batch, results, strict=True):
                doc.user_data[_STORED] = list(map(asdict, found))
                mentions = (
                    doc.char_span(
                        span.start,
                        span.end,
                        label=one.type or "KEYPHRASE",
                        kb_id=one.uri or 0,
                        span_id=one.label or one.phrase,
                        alignment_mode="expand",
                    )
                    for one in found
                    for span in one.spans
                )
                doc.spans[_NAME] = [one for one in mentions if one is not None]
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from keyspan.modelstore import BUNDLED

        if self._source not in (None, *BUNDLED):
            self._model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if Path(path).is_dir():
            self._model = keyspan.load(path, language=self._language)
        return self


@Language.factory("keyspan", assigns=[f"doc._.{_NAME}", "doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    language: str | None = None,
    k: int | str | None = None,
    absent: int | str = "auto",
    min_words: int = 1,
    max_words: int | None = None,
    seeds: list[str] | None = None,
    exclude: list[str] | None = None,
) -> KeyphraseComponent:
    options = {"k": k, "absent": absent, "min_words": min_words, "max_words": max_words}
    return KeyphraseComponent(
        model, language, options | {"seeds": seeds or (), "exclude": exclude or ()}
    )


def _declare() -> None:
    if not Doc.has_extension(_NAME):
        Doc.set_extension(_NAME, getter=_keyphrases)


def _keyphrases(doc: Doc) -> list[Keyphrase]:
    def restored(stored: dict[str, Any]) -> Keyphrase:
        nested: dict[str, Any] = {
            "spans": tuple(Span(**one) for one in stored["spans"]),
            "why": tuple(Reason(**one) for one in stored["why"]),
            "variants": tuple(stored["variants"]),
        }
        return Keyphrase(**stored | nested)

    return list(map(restored, doc.user_data.get(_STORED, ())))
