"""Learn the English lexicon from the training corpora: python scripts/build_lexicon.py

simplemma's dictionary says what a word is a form of. The corpora say which forms have become
nouns of their own ("bearing", "physics"), and which short words are acronyms too ("AIDS").
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import simplemma
from spellchecker import SpellChecker

import keyspan
from keyspan import Document
from keyspan.text.lang import get_language
from keyspan.text.lang.en import words
from keyspan.text.lang.en.inflection import LEXICON_FILE, base_by_rule, possible_bases

DATA = Path(os.environ.get("KEYSPAN_DATA", Path(__file__).parents[2] / "shared" / "data"))
PROSE = ("fields/train", "acm/train", "prose/textbooks-train")
WORD = re.compile(r"\b[A-Za-z]{2,}\b")
# A noun of its own, as in "a clinic in Paris", and no adjective, as in "a hydraulic pump".
NOUN_IN_USE = re.compile(
    r"\b(?:an?|the|this|each) ([a-z]+)(?:[.;]| (?:of|in|at|for|is|was|that)\b)"
)
LISTED_AS_ADJECTIVES = {"bent": "bend", "broke": "break"}  # by simplemma
LONGEST_ACRONYM = 5
SEVERAL = 3
COMMON = 300  # uses in the spelling checker's counts of everyday English
OFTEN = 30
NOT_IN_USE = 0.02  # of a word's uses: a rarer form is a slip


def corpus(name: str) -> list[Document]:
    return list(keyspan.read(DATA / f"{name}.jsonl.gz"))


def last_words(phrases: Iterable[str]) -> Counter[str]:
    return Counter(word for phrase in phrases for word in phrase.lower().split()[-1:])


class Evidence:
    def __init__(self) -> None:
        prose = [document for name in PROSE for document in corpus(name)]
        orders = corpus("maintenance/maintie")[::2]
        texts = (document.text for document in prose if not document.text.isupper())
        self.written = Counter(word for text in texts for word in set(WORD.findall(text)))
        self.written.update(word for order in orders for word in WORD.findall(order.text))
        self.uses: Counter[str] = Counter()
        for word, count in self.written.items():
            self.uses[word.lower()] += count
        self.as_noun = Counter(word for paper in prose for word in NOUN_IN_USE.findall(paper.text))
        self.everyday = Counter(SpellChecker("en").word_frequency.dictionary)
        self.heads = last_words(phrase for paper in prose for phrase in paper.keyphrases or ())
        entities = [
            pair
            for order in orders
            for pair in zip(order.keyphrases, order.fields["types"], strict=True)
        ]
        self.things = last_words(phrase for phrase, kind in entities if kind == "PhysicalObject")
        self.events = last_words(phrase for phrase, kind in entities if kind != "PhysicalObject")

    def known_words(self) -> set[str]:
        common = {word for word, count in self.everyday.items() if count >= COMMON}
        listed = {word for word in self.uses if word in self.everyday}
        used = {word for word, count in self.uses.items() if count >= SEVERAL}
        known = common | listed | used
        singulars = {word[:-1] for word in known if word[-1] == "s" and word[:-1] in self.everyday}
        return {word for word in known | singulars if word.isascii() and word.isalpha()}

    def plural_share(self, word: str) -> float:
        plural = f"{word}s"
        shares = (
            counts[plural] / (counts[word] + counts[plural])
            for counts, least in ((self.uses, SEVERAL), (self.everyday, COMMON))
            if counts[plural] >= least
        )
        return max(shares, default=0.0)

    def is_a_noun(self, word: str, verb: str) -> bool:
        """Tell whether a form in -ing names a thing or a subject, and no longer the verb's act."""
        if self.things[word] or self.plural_share(word) > 0.1:
            return True
        is_an_event = self.events[word] or self.events[verb] or word in words.CONDITIONS
        if is_an_event or verb in words.ACTIONS:
            return False
        has_a_plural = self.uses[f"{word}s"] + self.everyday[f"{word}s"] > 0
        return has_a_plural or self.heads[word] > 1

    def has_no_singular(self, word: str, singular: str) -> bool:
        is_a_name = self.written[word] < 0.1 * self.uses[word] and word not in self.everyday
        is_an_acronym = self.written[word.upper()] > 0.9 * self.uses[word] > 0
        is_a_noun = self.as_noun[singular] >= max(2, NOT_IN_USE * self.uses[singular])
        is_a_subject = self.heads[word] > 10 * self.heads[singular] + 1 or not self.uses[singular]
        is_a_field = word.endswith("ics") and is_a_subject and not is_a_noun
        is_unused = self.uses[word] >= OFTEN and self.uses[singular] < NOT_IN_USE * self.uses[word]
        is_kept_by_stemmer = word[:-1] == singular and get_language("en").stem(word) == word
        return is_a_name or is_an_acronym or is_a_field or is_unused or is_kept_by_stemmer

    def verb_of(self, word: str, known: set[str]) -> str | None:
        """Return the verb of an irregular past form, unless it is a word of its own ("ground")."""
        verb = LISTED_AS_ADJECTIVES.get(word) or simplemma.lemmatize(word, "en")
        is_irregular = verb != word and not word.endswith(("s", "ed", "ing", "er", "est", "ly"))
        is_a_verb = any(
            f"{root}ing" in known for root in (verb, verb.removesuffix("e"), verb + verb[-1])
        )
        if not (is_irregular and is_a_verb and verb in known and verb[0] == word[0]):
            return None
        stop_words = get_language("en").stop_words
        has_a_plural = self.written[f"{word}s"] + self.everyday[f"{word}s"] > 0
        is_a_noun = has_a_plural or self.as_noun[word] > max(SEVERAL, 0.02 * self.uses[word])
        is_a_noun = is_a_noun and word not in words.CONDITIONS  # "bent" is mostly no talent
        is_other_word = is_a_noun or self.is_an_acronym(word) or stop_words.keys() & {word, verb}
        return None if is_other_word or self.everyday[word] < COMMON else verb

    def base_of(self, word: str, known: set[str]) -> str:
        if word in words.IRREGULAR_PLURALS:
            return words.IRREGULAR_PLURALS[word]
        possible = [base for base in possible_bases(word) if base in known and len(base) > 1]
        listed = simplemma.lemmatize(word, "en").lower()
        is_old_plural = re.search(r"(?:ves|ses|ices|men|ae|i)$", word) or word in ("feet", "mice")
        greek = re.sub(r"(?<=\w{4}s)es$", "is", word)  # "diagnoses", but not "bases"
        if greek != word and self.uses[greek] > self.uses[word[:-1]]:
            base = greek
        elif listed in possible or (is_old_plural and listed in known and listed[0] == word[0]):
            base = listed
        elif possible and (word.endswith("s") or listed != word or len(possible[0]) > 3):
            base = max(possible, key=lambda base: self.uses[base] + self.everyday[base] / COMMON)
        else:
            return word
        if word.endswith("ing"):
            return word if self.is_a_noun(word, base) else base
        return word if word.endswith(("s", "i")) and self.has_no_singular(word, base) else base

    def is_ordinary(self, word: str) -> bool:
        if len(word) > 2 and set(word).isdisjoint("aeiouy"):
            return False
        in_lower_case = self.written[word]
        if in_lower_case >= 5 * SEVERAL and in_lower_case > 0.1 * self.uses[word]:
            return True
        return self.everyday[word] >= COMMON and len(word) > 2

    def is_an_acronym(self, word: str) -> bool:
        in_capitals = self.written[word.upper()]
        # Work orders shout their nouns too: "replace PIN".
        return in_capitals >= 5 and in_capitals > 0.1 * self.uses[word] and not self.things[word]


def main() -> None:
    evidence = Evidence()
    known = evidence.known_words()
    base_of = {word: evidence.base_of(word, known) for word in sorted(known)}
    unchanged = (word for word, base in base_of.items() if word == base)
    past_forms = {word: verb for word in unchanged if (verb := evidence.verb_of(word, known))}
    base_of |= past_forms
    # "bearings" is a form of "bearing", and "weldings" of what "welding" is a form of.
    base_of = {word: base_of.get(base, base) for word, base in base_of.items()}
    bases = set(base_of.values())
    short = sorted(word for word in known if len(word) <= LONGEST_ACRONYM)
    short = list(filter(evidence.is_ordinary, short))
    lexicon = {
        "bases": sorted(bases),
        "irregular": {
            word: base for word, base in base_of.items() if base_by_rule(word, bases) != base
        },
        "past_forms": list(past_forms),
        "short_words": short,
        "acronyms": list(filter(evidence.is_an_acronym, short)),
    }
    LEXICON_FILE.write_text(json.dumps(lexicon, separators=(",", ":")) + "\n")
    print({name: len(entries) for name, entries in lexicon.items()})


if __name__ == "__main__":
    main()
