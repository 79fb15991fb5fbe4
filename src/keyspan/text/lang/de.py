"""German."""

import re

from keyspan.arrays import Bools
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang.base import FunctionWords, Language, WordClasses
from keyspan.text.lang.scopes import Denials
from keyspan.text.tokens import Tokens, after, before

_ENDS_IN_ER = re.compile(r"er[ns]?$")


class German(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners=(
            "der die das den dem des ein eine einen einem einer eines "
            "diese dieser dieses diesem diesen"
        ),
        prepositions=(
            "von vom in im für mit zu zur zum an am auf aus bei beim nach über unter durch ohne "
            "wegen"
        ),
        conjunctions="und oder aber sowie sondern",
        before_verbs="wir ich er sie es man sich",
        auxiliaries="ist sind war waren wird werden wurde wurden hat haben kann können soll sollen",
    )
    DENIALS = Denials(
        of_nouns="kein keine keinen keinem keiner keines keinerlei ohne",
        of_words="nicht",
        alternatives="oder",
    )
    MORE_STOP_WORDS = (
        "wurde wurden worden beim sowohl dabei jedoch bereits sollten mehr bzw z.b. d.h."
    )
    INFINITIVE_ENDINGS = "en ln rn"
    PARTICIPLE_INFLECTION = (r"(?<=^\p{Ll}+(?:t|nd|en))e[mnrs]?$", "")
    CAPITALISES_NOUNS = True

    def read_context(self, tokens: Tokens) -> Bools:
        """A capital inside a sentence makes a noun."""
        is_inside = before(tokens.kind) < Kind.COLON
        return (tokens.role == Role.MAY_BE_CONTENT) & (tokens.case == Case.CAPITAL) & is_inside

    def word_classes(self, tokens: Tokens, content: Bools) -> WordClasses:
        """A word without a capital is no noun."""
        is_lower = (tokens.case == Case.LOWER) & tokens.cased[tokens.document]
        verb = 0.9 * (is_lower & (tokens.kind != Kind.NUMBER))
        before_a_noun = after(content & (tokens.case != Case.LOWER))
        return WordClasses(verb, after(content) & after(tokens.joined), verb * before_a_noun)

    def uninflected(self, word: str) -> str:
        """The stemmer takes "-er" for an ending, but "Lüfter" is no form of "Luft"."""
        stem, lemma = super().uninflected(word), self._looked_up_in_any_case(word)
        is_derived = lemma[0].isupper() and _ENDS_IN_ER.search(lemma)
        return f"{_ENDS_IN_ER.sub('', stem)}er" if is_derived else stem

    def _nominal_lemma(self, word: str) -> str:
        # "Pumpe" is also a form of "Pump", but its own plural shows that it stands for itself.
        is_its_own = word.endswith("e") and self._looked_up(f"{word}n") == word
        return word if is_its_own else super()._nominal_lemma(word)


LANGUAGE = German
