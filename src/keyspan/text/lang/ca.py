"""Catalan."""

from keyspan.text.lang.base import FunctionWords, Language


class Catalan(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="el la els les l' un una uns unes aquest aquesta",
        links="de d' del dels",
        prepositions="a al als en amb per pel sense sobre entre",
        conjunctions="i o però ni",
        before_verbs="es se s' ens hi ho que qui",
        auxiliaries="és són ha han era està",
    )
    MORE_STOP_WORDS = "d'"
    INFINITIVE_ENDINGS = "ar er ir re"
    NOMINAL_ENDINGS = "at ada ats ades it ida its ides ut uda ant ent"
    ELIDES = True
    CHAINS_LINKS = True


LANGUAGE = Catalan
