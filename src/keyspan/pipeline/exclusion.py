"""The phrases that a caller never wants."""

from collections.abc import Sequence

from keyspan.document import Document, Keyphrase
from keyspan.text.same_term import closed_form, in_plain_case, is_shouted_list, term_key


class Exclusion:
    def __init__(self, phrases: Sequence[str], language: str) -> None:
        self._language = language
        self._keys = {term_key(phrase, language) for phrase in phrases}
        if is_shouted_list(phrases, language):
            self._keys |= {closed_form(phrase, language) for phrase in phrases}

    def __len__(self) -> int:
        return len(self._keys)

    def excludes(self, keyphrase: Keyphrase, document: Document) -> bool:
        """Tell whether the phrase, its abbreviation or its preferred name is listed."""
        for name in filter(None, (keyphrase.phrase, keyphrase.label, *keyphrase.variants)):
            plain = in_plain_case(name, document, self._language)
            if not self._keys.isdisjoint(term_key(form, self._language) for form in (name, plain)):
                return True
        return False
