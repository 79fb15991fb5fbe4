"""The spaCy component: `nlp.add_pipe("keyspan")`."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

import keyspan
from keyspan.document import Keyphrase, Reason, Span
from keyspan.pipeline.modelstore import BUNDLED

_USUAL_KEY = "keyphrases"
_KEYS = "keyspan_keys"  # in a pipeline's meta, which spaCy saves: each component's key
_ANY_LANGUAGE = "xx"


class StoredKeyphrase(dict[str, Any]):
    """Reads like a `Keyphrase`, and is a dict, so that spaCy can write it as JSON."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return getattr(self._keyphrase(), name)

    def __eq__(self, other: object) -> bool:
        return self._keyphrase() == other if isinstance(other, Keyphrase) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return repr(self._keyphrase())

    def _keyphrase(self) -> Keyphrase:
        nested: dict[str, Any] = {
            "spans": tuple(Span(**span) for span in self["spans"]),
            "why": tuple(Reason(**reason) for reason in self["why"]),
            "variants": tuple(self["variants"]),
        }
        return Keyphrase(**{**self, **nested})


class KeyphraseComponent:
    """Sets `doc._.KEY` to the keyphrases, and `doc.spans[KEY]` to their mentions."""

    def __init__(self, key: str, model: str | None, arguments: dict[str, Any]) -> None:
        self._key, self._source, self._arguments = key, model, arguments
        _declare(key)

    @cached_property
    def _model(self) -> "keyspan.Model":
        """Opened late, as a saved pipeline brings its own copy."""
        return keyspan.load(self._source)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        _declare(self._key)  # a new process has not made the component
        for batch in minibatch(docs, batch_size):
            results = self._model.pipe([doc.text for doc in batch], **self._arguments)
            for doc, (_, keyphrases) in zip(batch, results, strict=True):
                _set_keyphrases(self._key, doc, keyphrases)
                doc.spans[self._key] = list(_mentions(doc, keyphrases))
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if not _is_bundled(self._source):
            self._model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        if Path(path).is_dir():
            self._model = keyspan.load(path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Return a model of the user's own as a zip archive, and nothing for a bundled one."""
        content = io.BytesIO()
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(content, "w") as archive:
            self.to_disk(folder)
            for file in sorted(Path(folder).rglob("*")):
                archive.write(file, file.relative_to(folder))
        return content.getvalue()

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from keyspan.training.hub import keep_with, scratch_folder

        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if archive.namelist():
                with scratch_folder() as folder:
                    archive.extractall(folder)
                    self.from_disk(folder)
                keep_with(self._model, folder)  # a network reads its files when it is first used
        return self


@Language.factory("keyspan", assigns=[f"doc._.{_USUAL_KEY}", "doc.spans"])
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
    vocabulary: list[Any] | None = None,
    longest: bool = False,
    explain: bool = False,
) -> KeyphraseComponent:
    if language is None and nlp.lang != _ANY_LANGUAGE and _is_bundled(model):
        language = nlp.lang
    arguments = {
        "k": k,
        "absent": absent,
        "min_words": min_words,
        "max_words": max_words,
        "seeds": seeds or (),
        "exclude": exclude or (),
        "vocabulary": vocabulary,
        "longest": longest,
        "explain": explain,
        "language": language,
    }
    return KeyphraseComponent(_key_of(nlp, name), model, arguments)


def _key_of(nlp: Language, name: str) -> str:
    """Return where a component puts its results: the first has the usual key, others their name."""
    keys = nlp.meta.setdefault(_KEYS, {})
    is_taken = any(keys.get(other) == _USUAL_KEY for other in nlp.component_names if other != name)
    return keys.setdefault(name, name if is_taken else _USUAL_KEY)


def _is_bundled(model: str | None) -> bool:
    return model in (None, *BUNDLED)


def _mentions(doc: Doc, keyphrases: Iterable[Keyphrase]) -> Iterator[Any]:
    for keyphrase in keyphrases:
        for span in keyphrase.spans:
            mention = doc.char_span(
                span.start,
                span.end,
                label=keyphrase.type or "KEYPHRASE",
                kb_id=keyphrase.uri or 0,
                span_id=keyphrase.label or keyphrase.phrase,
                alignment_mode="expand",
            )
            if mention is not None:
                yield mention


def _declare(key: str) -> None:
    if not Doc.has_extension(key):
        getter, setter = partial(_get_keyphrases, key), partial(_set_keyphrases, key)
        Doc.set_extension(key, getter=getter, setter=setter)


def _get_keyphrases(key: str, doc: Doc) -> list[StoredKeyphrase]:
    return list(map(StoredKeyphrase, doc.user_data.get(f"keyspan.{key}", ())))


def _set_keyphrases(
    key: str, doc: Doc, keyphrases: Iterable[Keyphrase | Mapping[str, Any]]
) -> None:
    """Store plain values, which spaCy can send between processes."""
    doc.user_data[f"keyspan.{key}"] = [
        asdict(keyphrase) if isinstance(keyphrase, Keyphrase) else dict(keyphrase)
        for keyphrase in keyphrases
    ]
