"""Every mention of a user's own terms."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import chain
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Keys, is_among
from keyspan.document import Keyphrase, Reason
from keyspan.errors import InputError, warn
from keyspan.modelstore import Attached
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.readers.entry import Entry
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.matching import PhraseIndex, Text
from keyspan.text.mentions import Mentions
from keyspan.text.negation import denials
from keyspan.text.words import BASE, MODULUS, fold

_LISTED = "being in the vocabulary"


class Vocabulary(Source):
    """One candidate for each preferred name and type, with the mentions of all its forms."""

    COLUMNS: ClassVar[Mapping[str, str]] = {"in_vocabulary": _LISTED}

    def __init__(self, entries: Sequence[Entry], longest: bool = False) -> None:
        self._entries, self._longest = entries, longest
        # Open and rejected entries are kept, so that their spellings match no other entry.
        accepted_first = sorted(entries, key=lambda entry: entry.state != "accepted")
        self._forms = [(form, entry) for entry in accepted_first for form in entry.forms]
        self._forms += [(form, entry) for entry in accepted_first for form in entry.natural_forms()]
        # Concepts of a thesaurus may share a label, and a match then gives each of them.
        alike: dict[str, list[int]] = defaultdict(list)
        for at, (form, entry) in enumerate(self._forms):
            if entry.uri:
                alike[form if form.isupper() else fold(form)].append(at)
        self._homonyms = {own[0]: own for own in alike.values() if len(own) > 1}
        self._is_accepted = np.array([one.state == "accepted" for _, one in self._forms], bool)
        self._indexes: dict[Analyser, tuple[PhraseIndex, Keys]] = {}

    def check(self, analyser: Analyser) -> None:
        if not len(self._index(analyser)[0]):
            raise InputError("The vocabulary has no phrases. Give one phrase a line.")
        if not self._is_accepted.any():
            warn("No term of the vocabulary is decided, so none matches. Give some a type in NE.")

    def offer(self, batch: Batch) -> Offer:
        tokens = batch.tokens
        index, keys = self._index(tokens.analyser)
        mentions = index.find(Text.of(tokens))
        mentions = mentions.where(self._is_accepted[mentions.number])
        mentions = mentions.longest() if self._longest else mentions
        form, start, stop = mentions = self._with_homonyms(mentions, keys)
        pairs = pair_with_document(tokens.document[start], keys[form])
        negated = ~is_among(pairs, pairs[~mentions.denied(denials(tokens))])
        why = () if batch.effects is None else (Reason(_LISTED, 1.0),)

        def keyphrase(item: int) -> Keyphrase:
            entry, spelling = self._forms[form[item]][1], tokens.spelling(start[item], stop[item])
            return Keyphrase(
                spelling,
                1.0,
                label=entry.label,
                type=entry.type,
                why=why,
                negated=bool(negated[item]),
                uri=entry.uri,
            )

        columns = {"in_vocabulary": np.ones(len(form))}
        return Offer(tokens.document[start], keys[form], start, stop, keyphrase, columns)

    def _with_homonyms(self, mentions: Mentions, keys: Keys) -> Mentions:
        if not self._homonyms:
            return mentions
        alike = [
            list({keys[form]: form for form in self._homonyms.get(one, [one])}.values())
            for one in mentions.number.tolist()
        ]
        rows = np.repeat(np.arange(len(alike)), list(map(len, alike)))
        return mentions.where(rows)._replace(number=np.fromiter(chain(*alike), int))

    def _index(self, analyser: Analyser) -> tuple[PhraseIndex, Keys]:
        """With each form's key as a candidate: that of its name, unless another name took it."""
        if analyser not in self._indexes:
            names = list(
                dict.fromkeys((entry.label, entry.type, entry.uri) for _, entry in self._forms)
            )
            keys: dict[int, tuple[str, str | None, str | None]] = {}
            for key, name in zip(
                analyser.keys([one[0] for one in names]).tolist(), names, strict=True
            ):
                while key in keys:
                    key = (key + len(keys)) * BASE % MODULUS
                keys[key] = name
            forms = [form for form, _ in self._forms]
            by_name = {name: key for key, name in keys.items()}
            self._indexes[analyser] = (
                PhraseIndex(forms, analyser, acronyms=not _is_in_capitals(forms)),
                np.array(
                    [by_name[one.label, one.type, one.uri] for _, one in self._forms], np.uint64
                ),
            )
        return self._indexes[analyser]

    def to_arrays(self) -> dict[str, Array]:
        entries = json.dumps(list(map(astuple, self._entries))).encode()
        return {"entries": np.frombuffer(entries, np.uint8)}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        entries = json.loads(arrays["entries"].tobytes())
        return cls([Entry(label, tuple(forms), *rest) for label, forms, *rest in entries])


def _is_in_capitals(forms: Sequence[str]) -> bool:
    """As a list out of a maintenance system is, where "PUMP" is no acronym."""
    upper = [form for form in forms if form.isupper()]
    return 2 * len(upper) > len(forms) and (len(upper) > 3 or max(map(len, upper)) > 5)
