"""Every mention of a user's own terms."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any, ClassVar, Self

import numpy as np

from keyspan.arrays import Array, Arrays, Keys, is_among
from keyspan.document import Keyphrase, Reason
from keyspan.errors import InputError, warn
from keyspan.modelstore import Attached
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.readers.phrase_lists import Entry
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.matching import PhraseIndex, Text
from keyspan.text.negation import denials
from keyspan.text.words import BASE, MODULUS

_LISTED = "being in the vocabulary"


class Vocabulary(Source):
    """One candidate for each preferred name and type, with the mentions of all its forms."""

    COLUMNS: ClassVar[Mapping[str, str]] = {"in_vocabulary": _LISTED}

    def __init__(self, entries: Sequence[Entry], longest: bool = False) -> None:
        self._entries, self._longest = entries, longest
        # Open and rejected entries are kept, so that their spellings match no other entry.
        accepted_first = sorted(entries, key=lambda entry: entry.state != "accepted")
        self._forms = [(form, entry) for entry in accepted_first for form in entry.forms]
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
        form, start, stop = mentions = mentions.longest() if self._longest else mentions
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
            )

        columns = {"in_vocabulary": np.ones(len(form))}
        return Offer(tokens.document[start], keys[form], start, stop, keyphrase, columns)

    def _index(self, analyser: Analyser) -> tuple[PhraseIndex, Keys]:
        """With each form's key as a candidate: that of its name, unless another name took it."""
        if analyser not in self._indexes:
            names = list(dict.fromkeys((entry.label, entry.type) for _, entry in self._forms))
            keys: dict[int, tuple[str, str | None]] = {}
            for key, name in zip(
                analyser.keys([one for one, _ in names]).tolist(), names, strict=True
            ):
                while key in keys:
                    key = (key + len(keys)) * BASE % MODULUS
                keys[key] = name
            by_name = {name: key for key, name in keys.items()}
            self._indexes[analyser] = (
                PhraseIndex([form for form, _ in self._forms], analyser),
                np.array([by_name[one.label, one.type] for _, one in self._forms], np.uint64),
            )
        return self._indexes[analyser]

    def to_arrays(self) -> dict[str, Array]:
        entries = json.dumps(list(map(astuple, self._entries))).encode()
        return {"entries": np.frombuffer(entries, np.uint8)}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        entries = json.loads(arrays["entries"].tobytes())
        return cls([Entry(label, tuple(forms), *rest) for label, forms, *rest in entries])
