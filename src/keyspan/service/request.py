"""The body of `POST /v1/extract`: documents, and the options of `extract` by their names."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from keyspan.api.model import Model, reading_language
from keyspan.document import Document
from keyspan.errors import InputError, option
from keyspan.readers import EmbeddedKeywords, as_documents
from keyspan.readers.reader import Reader
from keyspan.service.batching import Job
from keyspan.service.hosting import Body
from keyspan.writers import Layout

Count = Annotated[int, Field(ge=0, lt=10**9)] | Literal["auto"]
Words = Annotated[int, Field(ge=1, le=1000)]

_OF_PIPE = {
    *("k", "absent", "exclude", "vocabulary", "longest", "explain"),
    *("min_words", "max_words", "seeds", "language", "options"),
}


class Term(Body):
    model_config = ConfigDict(extra="forbid")

    phrase: str
    variants: list[str] = Field(default_factory=list)
    type: str | None = None


class Given(Body):
    """A document. It may have other keys if the request names a field, or keeps them."""

    model_config = ConfigDict(extra="allow")

    id: str | int | None = Field(None, description="By default, the document's place from 1.")
    title: str | None = None
    text: str | None = None

    def as_document(self) -> Document:
        return Document(self.text or "", "" if self.id is None else str(self.id), self.title or "")


class ExtractRequest(Body):
    """Phrases are given as lists, and models by name: a request never names a path."""

    model_config = ConfigDict(extra="forbid")

    documents: list[Given]
    k: Count | None = Field(None, description="The most present phrases (10); auto: the selected.")
    absent: Count = Field("auto", description="The most absent phrases.")
    model: Literal["author", "accurate", "indexer", "notes"] | None = None
    method: Literal["ranker", "tfidf", "textrank"] | None = None
    exclude: list[str | Term] = Field(default_factory=list, description="Phrases never to give.")
    vocabulary: list[str | Term] | None = Field(None, description="Give only these terms' matches.")
    longest: bool = False
    explain: bool = False
    min_words: Words = 1
    max_words: Words | None = None
    seeds: list[str] = Field(default_factory=list)
    language: str | None = None
    options: dict[str, str | int | float] | None = None
    include_text: bool = False
    keep_fields: bool = False
    text_field: str | list[str] | None = None
    title_field: str | None = None
    id_field: str | None = None
    embedded_keywords: EmbeddedKeywords | None = None

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self._are_records:
            return self
        for number, document in enumerate(self.documents, 1):
            if unknown := next(iter(document.model_extra or ()), None):
                raise InputError(
                    f"Document {number} has the unknown key {unknown[:80]!r}. Give id, title and "
                    f"text, or else {option('text_field')} or {option('keep_fields')}."
                )
            if document.text is None:
                raise InputError(f"Document {number} has no text. Give it under the key 'text'.")
        return self

    @property
    def layout(self) -> Layout:
        return Layout(self.include_text, self.keep_fields, explain=self.explain)

    def job(self, served: Model) -> Job:
        arguments = self.model_dump(include=_OF_PIPE, exclude_defaults=True)
        other_model = self.model_dump(include={"model", "method"}, exclude_none=True)
        if other_model and served._routing.asked:
            other_model["language"] = reading_language(served)
        return Job(self._read_documents(), arguments, other_model)

    @property
    def _are_records(self) -> bool:
        return bool(self.keep_fields or self.text_field or self.title_field or self.id_field)

    def _read_documents(self) -> list[Document]:
        given: list[Any]
        if self._are_records:
            given = [document.model_dump(exclude_unset=True) for document in self.documents]
        else:
            given = [document.as_document() for document in self.documents]
        fields = self.text_field, self.title_field, self.id_field, None
        return list(as_documents(given, Reader.of(*fields, self.embedded_keywords, None)))
