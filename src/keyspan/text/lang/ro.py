"""Romanian."""

from keyspan.text.lang.base import Language


class Romanian(Language):
    CHAINS_LINKS = True


LANGUAGE = Romanian
