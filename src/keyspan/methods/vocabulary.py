"""Finding every mention of a user's own terms."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from keyspan.document import Document, Keyphrase, Span
from keyspan.errors import InputError, warn
from keyspan.methods.base import Limits
from keyspan.readers.phrase_lists import Entry
from keyspan.text.matching import matches, most_tokens, span_of
from keyspan.text.tokens import Tokens, phrase_keys
from keyspan.text.words import fold


class Vocabulary:
    """Matches whole tokens, whatever their case, ending or hyphens."""

    def __init__(self, entries: Sequence[Entry], language: str) -> None:
        accepted = [entry for entry in entries if entry.state == "accepted"]
        # Open and rejected entries are kept, so that their spellings match no other entry.
        others = [entry for entry in entries if entry.state != "accepted"]
        forms = [(form, entry) for entry in (*accepted, *others) for form in entry.forms]
        forms += [(entry.label, entry) for entry in accepted]
        spellings = [form for form, _ in forms]
        # One stem can stand for two entries ("fit", "fitting"): then the spelling decides.
        self._entries: dict[int, dict[str, Entry]] = defaultdict(dict)
        for key, (form, entry) in zip(
            phrase_keys(spellings, language).tolist(), forms, strict=True
        ):
            if key:
                self._entries[key].setdefault(fold(form), entry)
        if not self._entries:
            raise InputError("The vocabulary has no phrases. Give one phrase a line.")
        if not accepted:
            warn("No term of the vocabulary is decided, so none matches. Give some a type in NE.")
        self._keys = np.array(sorted(self._entries), np.uint64)
        self._longest = most_tokens(form for form, entry in forms if entry.state == "accepted")

    def predict(
        self, documents: Sequence[Document], language: str, limits: Limits
    ) -> list[list[Keyphrase]]:
        """One keyphrase for each preferred name, the most often mentioned first."""
        tokens = Tokens(documents, language)
        found: list[dict[tuple[str, str | None], list[tuple[str, Span]]]] = [{} for _ in documents]
        for start, stop, key in matches(tokens, self._keys, self._longest):
            spelling, entries = tokens.spelling(start, stop), self._entries[key]
            entry = entries.get(fold(spelling))
            if entry is None and tokens.key[start:stop].all():
                entry = max(entries.values(), key=lambda one: one.state == "accepted")
            if entry and entry.state == "accepted":
                mentions = found[tokens.document[start]].setdefault((entry.label, entry.type), [])
                mentions.append((spelling, span_of(tokens, start, stop)))
        most = None if limits.present == "auto" else limits.present
        return [
            [
                Keyphrase(
                    mentions[0][0], 1.0, True, True, tuple(span for _, span in mentions), *name
                )
                for name, mentions in sorted(terms.items(), key=lambda term: -len(term[1]))[:most]
            ]
            for terms in found
        ]
