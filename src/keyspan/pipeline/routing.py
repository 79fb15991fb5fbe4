"""Sending each document to the pipeline of its own language."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Self

from keyspan.document import Document
from keyspan.errors import KeyspanError, OptionError, option, warn
from keyspan.phrase_columns import Found, Lists
from keyspan.pipeline import storage
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.ranked import Ranked
from keyspan.text.checks import warn_if_unsupported
from keyspan.text.detection import AUTO, clear_language, language_of
from keyspan.text.lang import get_language, language_code, name_of

Extractor = Callable[[Sequence[Document]], Found]
InLanguage = Callable[[str], Pipeline]


@dataclass(frozen=True)
class Routing:
    """Which language a model reads each document in, and with which pipeline."""

    usual: Pipeline
    bundled: InLanguage | None = None  # a bundled model has other weights outside English
    asked: str | None = None  # the caller's choice: a language's code, or AUTO
    options: Mapping[str, object] = field(default_factory=dict)
    # Whether a document in clearly another language goes to the default bundled model.
    hands_over: bool = False

    def choosing(self, language: str | None, options: Mapping[str, object] | None) -> Self:
        """Return the routing for a caller's language and options. None changes nothing."""
        if language == AUTO and isinstance(self.usual.parts[-1], Ranked):
            raise OptionError(
                f"A thesaurus's model has labels in one language. Leave out {option('language')}."
            )
        if language not in (None, AUTO):
            warn_if_unsupported(language := language_code(str(language)))
        if language is None and not options:
            return self
        chosen = replace(
            self,
            asked=language or self.asked,
            options={**self.options, **(options or {})},
            hands_over=self.hands_over and language is None,
        )
        code = self.usual.analyser.language if chosen.detects else chosen.asked
        return replace(chosen, usual=chosen.own_pipeline(code or self.usual.analyser.language))

    @property
    def detects(self) -> bool:
        """Whether each document is read in its own language."""
        return self.asked == AUTO or (self.asked is None and self.bundled is not None)

    @property
    def language(self) -> str:
        """The one language in which all documents are read, or AUTO."""
        return AUTO if self.detects or self.hands_over else self.usual.analyser.language

    def own_pipeline(self, language: str) -> Pipeline:
        """Return the model's pipeline for a language."""
        return (self.bundled or self.usual.in_language)(language).configured(self.options)

    def pipeline(self, language: str) -> Pipeline:
        """Return the pipeline that reads the documents of a language."""
        if language == self.usual.analyser.language:
            return self.usual
        return (
            storage.default_pipeline(language) if self.hands_over else self.own_pipeline(language)
        )

    def groups(self, documents: Sequence[Document]) -> Mapping[str, Sequence[int]]:
        """Return the indexes of the documents that are to be read in each language."""
        usual = self.usual.analyser.language
        if self.language != AUTO:
            return {usual: range(len(documents))}
        groups: dict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(documents):
            language = language_of(document) if self.detects else clear_language(document, usual)
            groups[language].append(index)
        for language, indexes in groups.items():
            if language != usual:
                self._check_language(language, f"Document {documents[indexes[0]].id!r}")
        return groups

    def _check_language(self, language: str, subject: str) -> None:
        usual = self.usual.analyser.language
        if not all(map(find_spec, get_language(language).SEGMENTER_MODULES)):
            raise KeyspanError(
                f"{subject} is in {name_of(language)}, which must be cut into words. Run: "
                f'pip install "keyspan[cjk]". Or give {option("language", usual)} to pass over '
                "such text."
            )
        warn_if_unsupported(language, subject)
        if self.hands_over:
            warn(
                f"{subject} is in {name_of(language)} and the model in {name_of(usual)}, so the "
                f"bundled model reads it. To use yours for all, give {option('language', usual)}.",
                topic="language",
            )


@dataclass(frozen=True)
class ByLanguage:
    """Extracts from a batch, with an extractor for each language that it meets."""

    routing: Routing
    make: Callable[[Pipeline], Extractor]
    _made: dict[str, Extractor] = field(default_factory=dict)

    def __call__(self, documents: Sequence[Document]) -> Found:
        groups = self.routing.groups(documents)
        found: Lists = [[] for _ in documents]
        for language, indexes in groups.items():
            if len(groups) == 1:
                return self.extractor(language)(documents)
            results = self.extractor(language)([documents[index] for index in indexes])
            for index, keyphrases in zip(indexes, results, strict=True):
                found[index] = keyphrases
        return found

    def extractor(self, language: str) -> Extractor:
        if language not in self._made:
            self._made[language] = self.make(self.routing.pipeline(language))
        return self._made[language]
