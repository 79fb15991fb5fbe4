"""The options of `extract`, and the function that applies them to each batch."""

from dataclasses import dataclass, field
from functools import partial

from keyspan.errors import OptionError, option
from keyspan.pipeline.exclusion import Exclusion
from keyspan.pipeline.limits import Count, Limits
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.postprocessing import Postprocessing
from keyspan.pipeline.routing import ByLanguage, Routing
from keyspan.pipeline.steering import Steering
from keyspan.readers import PhraseList


@dataclass(frozen=True)
class Extraction:
    """What a caller wants of each document. `Model.extract` describes the fields."""

    k: Count | None = None
    absent: Count = "auto"
    exclude: PhraseList = ()
    vocabulary: PhraseList | None = None
    longest: bool = False
    explain: bool = False
    steering: Steering = field(default_factory=Steering)

    def extractor(self, routing: Routing) -> ByLanguage:
        """Check the options, read their files, and return what extracts from a batch."""
        if self.longest and self.vocabulary is None:
            raise OptionError(
                f"{option('longest')} chooses among the matches of a vocabulary. Give "
                f"{option('vocabulary')}."
            )
        usual_count: Count = Limits.present if self.vocabulary is None else "auto"
        limits = Limits(usual_count if self.k is None else self.k, self.absent)
        routing = self._matching_vocabulary(routing)
        language = routing.usual.analyser.language
        make = partial(
            _postprocessing, limits, self._unwanted(language), self.explain, self.steering
        )
        extractor = ByLanguage(routing, make)
        extractor.extractor(language)  # so that a wrong option fails before any document is read
        return extractor

    def _matching_vocabulary(self, routing: Routing) -> Routing:
        if self.vocabulary is None:
            return routing
        from keyspan.pipeline.vocabulary_matching import VocabularyMatching

        analyser = routing.usual.analyser
        matching = VocabularyMatching(self.vocabulary, analyser, self.longest)
        asked = routing.language if routing.detects else analyser.language
        return Routing(matching(analyser.language), matching, asked)

    def _unwanted(self, language: str) -> list[str]:
        if isinstance(self.exclude, tuple) and not self.exclude:
            return []
        from keyspan.readers.phrase_lists import read_entries

        entries = read_entries(self.exclude, language)
        return [form for entry in entries for form in (entry.label, *entry.forms)]


def _postprocessing(
    limits: Limits, unwanted: list[str], explain: bool, steering: Steering, pipeline: Pipeline
) -> Postprocessing:
    excluded = Exclusion(unwanted, pipeline.analyser.language) if unwanted else None
    return Postprocessing(steering.applied(pipeline), limits, excluded, explain, steering)
