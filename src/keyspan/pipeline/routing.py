"""Sending each document to the pipeline of its own language."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

from keyspan.document import Document
from keyspan.errors import warn
from keyspan.phrase_columns import Found, Lists
from keyspan.text.checks import warn_if_unsupported
from keyspan.text.detection import language_of
from keyspan.text.language import SEGMENTED, name_of

Extractor = Callable[[Sequence[Document]], Found]


@dataclass(frozen=True)
class ByLanguage:
    make: Callable[[str], Extractor]
    _made: dict[str, Extractor] = field(default_factory=dict)

    def __call__(self, documents: Sequence[Document]) -> Found:
        groups = by_language(documents)
        found: Lists = [[] for _ in documents]
        for language, places in groups.items():
            if language not in self._made:
                self._made[language] = self.make(language)
            if len(groups) == 1:
                return self._made[language](documents)
            own = self._made[language]([documents[at] for at in places])
            for at, keyphrases in zip(places, own, strict=True):
                found[at] = keyphrases
        return found


def by_language(documents: Sequence[Document]) -> dict[str, list[int]]:
    """The places of each language's documents."""
    detected: dict[str, list[int]] = defaultdict(list)
    for at, language in enumerate(map(language_of, documents)):
        detected[language].append(at)
    groups: dict[str, list[int]] = defaultdict(list)
    for language, places in detected.items():
        name = f"Document {documents[places[0]].id!r}"
        warn_if_unsupported(language, name)
        if not all(map(find_spec, SEGMENTED.get(language, ()))):
            warn(
                f"{name} is in {name_of(language)}, whose words give no phrases until you run: "
                'pip install "keyspan[cjk]"',
                topic=language,
            )
            language = "en"
        groups[language] = sorted(groups[language] + places)
    return groups
