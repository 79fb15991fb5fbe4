"""Which spellings in a corpus are one phrase, and which of them names it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from keyspan.corpus.tally import add_up
from keyspan.document import Document
from keyspan.parallel import Workers
from keyspan.terms.grouping import Grouping
from keyspan.terms.lexicon import Lexicon
from keyspan.terms.neighbours import Neighbours
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import NOTE_WORDS
from keyspan.text.dictionary import dictionary_form, has_dictionary
from keyspan.text.english import IRREGULAR_PLURALS

POSSESSIVE = re.compile(r"['’]s?$")
_PLURAL = re.compile(r"(?:ie|e|y|i)?s?$")
_LAST_WORD = re.compile(r"[^\W_]*$")


class Phrase(NamedTuple):
    name: str
    variants: tuple[str, ...]


@dataclass(frozen=True)
class Spellings:
    analyser: Analyser
    slips: Grouping | None  # only notes shorten and misspell their words

    @classmethod
    def of(cls, documents: Sequence[Document], analyser: Analyser, workers: Workers) -> Self:
        lengths = [len(f"{one.title} {one.text}".split()) for one in documents[:1000]]
        if np.median(lengths) > NOTE_WORDS:
            return cls(analyser, None)
        count = partial(Neighbours.of, analyser=analyser)
        lexicon = Lexicon.of(add_up(workers.results(count, documents), count([])), analyser)
        return cls(analyser, Grouping.of(lexicon, analyser))

    def identity(self, phrase: str) -> str:
        """What a phrase's spellings have in common."""
        if self.slips:
            return self.analyser.closed_form(self.slips.written_out(phrase))
        if _is_acronym(phrase := POSSESSIVE.sub("", phrase)):
            return phrase.rstrip("s")
        stems = self.analyser.closed_form(phrase)
        language, last = self.analyser.language, _LAST_WORD.findall(phrase)[0]
        if has_dictionary(language):
            last = dictionary_form(last, language).lower()
        elif language == "en":
            last = _PLURAL.sub("", IRREGULAR_PLURALS.get(last.lower(), last.lower()), 1)
        else:
            return stems
        # "Governance" and "government" have one stem, and are two things.
        return stems and f"{stems} {last[-2:]}"

    def named(self, identity: str, uses: Counter[str]) -> Phrase:
        """By its commonest full spelling, in small letters if the corpus ever has it so."""
        alike: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling, times in uses.items():
            alike[spelling.casefold()][spelling] = times + 1

        def is_short(spelling: str) -> bool:
            if self.slips:
                return self.slips.written_out(spelling) != spelling
            return self.identity(spelling) != identity

        ranked = sorted(alike.values(), key=lambda own: (is_short(min(own)), -own.total()))
        small = self.analyser.language != "de"  # whose nouns keep their capitals
        name, *others = (
            max(
                own,
                key=lambda one: own[one] * (1 + small * (4 * one.islower() + one[:1].islower())),
            )
            for own in ranked
        )
        if self.slips:  # a note's capitals say nothing
            return Phrase(name.lower(), tuple(map(str.lower, others)))
        return Phrase(name, tuple(sorted(others, key=lambda one: not is_short(one))))


def _is_acronym(phrase: str) -> bool:
    return len(phrase) <= 6 and phrase.rstrip("s").isupper()
