"""Russian."""

from keyspan.text.lang.base import Language


class Russian(Language):
    INFINITIVE_ENDINGS = "ть ться"
    NOMINAL_ENDINGS = "ый ая ое ые ых ой ий ие их ого ым"


LANGUAGE = Russian
