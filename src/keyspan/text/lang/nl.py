"""Dutch."""

from keyspan.text.lang.base import FunctionWords, Language
from keyspan.text.lang.scopes import Denials


class Dutch(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="de het een deze dit die",
        prepositions="van in voor met op aan door bij uit over",
        conjunctions="en of maar",
        before_verbs="we wij ik hij zij ze men zich",
        auxiliaries="is zijn was waren wordt worden werd heeft hebben kan kunnen",
    )
    DENIALS = Denials(of_nouns="geen zonder", of_words="niet", alternatives="of")


LANGUAGE = Dutch
