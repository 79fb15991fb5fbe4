"""Portuguese."""

from keyspan.text.lang.base import FunctionWords, Language
from keyspan.text.lang.scopes import Denials


class Portuguese(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="o a os as um uma este esta seu sua",
        links="de do da dos das",
        prepositions="à ao em no na nos nas com por pelo pela para sem sobre entre",
        conjunctions="e ou mas nem",
        before_verbs="se que",
        auxiliaries="é são foi foram tem têm está pode podem",
    )
    DENIALS = Denials(
        of_nouns="sem nenhum nenhuma", of_words="não", fillers="de", alternatives="ou nem"
    )
    INFINITIVE_ENDINGS = "ar er ir"
    NOMINAL_ENDINGS = "do da dos das nte ntes to ta"
    PARTICIPLE_INFLECTION = (r"(?<=[ai]d)[ao]s?$", "o")
    CHAINS_LINKS = True


LANGUAGE = Portuguese
