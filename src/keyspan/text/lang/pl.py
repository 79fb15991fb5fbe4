"""Polish."""

from keyspan.text.lang.base import Language


class Polish(Language):
    INFINITIVE_ENDINGS = "ć"
    NOMINAL_ENDINGS = "ny na ne nych nej ty ta te cy ca ce nie nia cie"


LANGUAGE = Polish
