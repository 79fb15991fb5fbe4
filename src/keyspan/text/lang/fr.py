"""French."""

from keyspan.text.lang.base import FunctionWords, Language
from keyspan.text.lang.scopes import Denials


class French(Language):
    FUNCTION_WORDS = FunctionWords(
        determiners="le la les l' un une ce cet cette ces son sa ses leur leurs notre nos",
        links="de d' du des",
        prepositions="à au aux en par pour sur sans avec dans entre sous contre",
        conjunctions="et ou mais ni",
        before_verbs="nous on il elle ils elles je j' se s' qui que qu' ne n' c'",
        auxiliaries="est sont a ont été être était peut peuvent avons",
    )
    DENIALS = Denials(of_nouns="sans aucun aucune pas", fillers="de d'", alternatives="ni ou")
    MORE_STOP_WORDS = "d' afin ainsi également cet lorsque peuvent"
    TERM_WORDS = "droite essai force haut mine parole pièce point valeur voie"
    INFINITIVE_ENDINGS = "er ir re"
    NOMINAL_ENDINGS = "é ée és ées i ie is ies u ue us ues ant ante ants antes te tes"
    PARTICIPLE_INFLECTION = (r"(?<=[éiut])es?$", "")
    ELIDES = True
    CHAINS_LINKS = True


LANGUAGE = French
