"""Korean, which writes its particles onto the noun."""

import re

from keyspan.text.lang.base import Language

# Two syllables stay, as a shorter noun may itself end like a particle.
_PARTICLES = re.compile(
    "(?<=[가-힣]{2})(?:에서|에게|으로|부터|까지|보다|처럼|[이가은는을를의에와과로도만들])+$"
)


class Korean(Language):
    ATTACHES_FUNCTION_WORDS = True

    def uninflected(self, word: str) -> str:
        return _PARTICLES.sub("", word)


LANGUAGE = Korean
