"""Spanish."""

from keyspan.text.lang.base import FunctionWords, Language
from keyspan.text.lang.scopes import Denials


class Spanish(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="el la los las un una unos unas este esta estos estas su sus",
        links="de del",
        prepositions="a al en con por para sin sobre entre contra",
        conjunctions="y e o u pero ni",
        before_verbs="se nos que lo le les",
        auxiliaries="es son fue fueron ha han está están era puede pueden",
    )
    DENIALS = Denials(
        of_nouns="sin ningún ninguna ninguno", of_words="no", fillers="hay", alternatives="ni o"
    )
    TERM_WORDS = "estado estados fuerza lado modo momento parte tiempo total trabajo valor"
    INFINITIVE_ENDINGS = "ar er ir"
    NOMINAL_ENDINGS = "do da dos das nte ntes to ta tos tas"
    PARTICIPLE_INFLECTION = (r"(?<=[ai]d)[ao]s?$", "o")
    CHAINS_LINKS = True


LANGUAGE = Spanish
