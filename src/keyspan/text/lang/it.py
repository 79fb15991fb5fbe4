"""Italian."""

from keyspan.text.lang.base import FunctionWords, Language
from keyspan.text.lang.scopes import Denials


class Italian(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="il lo la i gli le l' un uno una un' questo questa",
        links="di d' del dello della dei degli delle dell'",
        prepositions="a al alla ai all' da dal dalla in nel nella nell' con su sul per tra",
        conjunctions="e ed o ma",
        before_verbs="si ci che",
        auxiliaries="è sono ha hanno era può possono",
    )
    DENIALS = Denials(of_nouns="senza nessun nessuna nessuno", of_words="non", alternatives="o")
    MORE_STOP_WORDS = "d'"
    TERM_WORDS = "doppio lavoro stati stato"
    INFINITIVE_ENDINGS = "are ere ire"
    NOMINAL_ENDINGS = "to ta ti te nte nti so sa"
    PARTICIPLE_INFLECTION = (r"(?<=[aiu]t)[aei]$", "o")
    ELIDES = True
    CHAINS_LINKS = True


LANGUAGE = Italian
