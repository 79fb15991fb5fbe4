"""The pipeline that gives every match of a vocabulary, for each language that it meets."""

from os import PathLike

from keyspan.errors import InputError, warn
from keyspan.pipeline.pipeline import Pipeline
from keyspan.pipeline.selectors.every_match import EveryMatch
from keyspan.pipeline.sources.vocabulary import Vocabulary
from keyspan.readers import PhraseList
from keyspan.readers.phrase_lists import read_entries
from keyspan.text.analyser import Analyser
from keyspan.text.checks import warn_if_matched_poorly
from keyspan.text.lang import name_of


class VocabularyMatching:
    """A thesaurus is read again for another language, as it has other labels there."""

    def __init__(self, vocabulary: PhraseList, analyser: Analyser, longest: bool) -> None:
        given = vocabulary if isinstance(vocabulary, str | PathLike) else list(vocabulary)
        entries = read_entries(given, analyser.language)
        source = Vocabulary(entries, longest)
        source.check(analyser.language)
        analyser = Analyser(analyser.language, splits_compounds=True)
        self._usual, self._longest = Pipeline(analyser, (source, EveryMatch())), longest
        self._thesaurus = given if any(entry.uri for entry in entries) else None

    def __call__(self, language: str) -> Pipeline:
        warn_if_matched_poorly(language)
        pipeline, usual = self._usual.in_language(language), self._usual.analyser.language
        if self._thesaurus is None or language == usual:
            return pipeline
        try:
            source = Vocabulary(read_entries(self._thesaurus, language), self._longest)
        except InputError:
            warn(
                f"Some documents are in {name_of(language)}, in which the vocabulary gives no "
                f"labels. They are matched with its {name_of(usual)} ones.",
                topic=f"labels in {language}",
            )
            return pipeline
        return Pipeline(pipeline.analyser, (source, EveryMatch()))
