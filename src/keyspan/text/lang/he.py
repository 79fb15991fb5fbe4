"""Hebrew."""

from keyspan.text.lang.base import Language


class Hebrew(Language):
    ATTACHES_FUNCTION_WORDS = True


LANGUAGE = Hebrew
