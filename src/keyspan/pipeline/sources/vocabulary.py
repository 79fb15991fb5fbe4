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
from keyspan.errors import InputError
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.counting import Counting, TermType, Verdict, role_by_name
from keyspan.pipeline.denial import denials
from keyspan.pipeline.modelstore import Attached
from keyspan.pipeline.parts import Source
from keyspan.pipeline.pool import Offer
from keyspan.readers.entry import Entry
from keyspan.readers.phrase_tables import NESTOR_UNTYPED
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.columns import in_column
from keyspan.text.folding import BASE, MODULUS, fold
from keyspan.text.matching import PhraseIndex, precedence
from keyspan.text.mentions import Mentions
from keyspan.text.same_term import is_shouted_list
from keyspan.text.term_text import TermText

_LISTED = "being in the vocabulary"


class Vocabulary(Source):
    """One candidate for each preferred name and type, with the mentions of all its forms."""

    COLUMNS: ClassVar[Mapping[str, str]] = {"in_vocabulary": _LISTED}

    def __init__(self, entries: Sequence[Entry], longest: bool = False) -> None:
        self._entries, self._longest = entries, longest
        # Open and rejected entries are kept, so that their spellings match no other entry.
        listed = [(form, entry) for entry in entries for form in entry.forms]
        natural = [(form, entry) for entry in entries for form in entry.natural_forms()]
        self._forms = [
            pair
            for own in (listed, natural)
            for pair in sorted(own, key=lambda pair: precedence(pair[0], pair[1].state))
        ]
        # Concepts of a thesaurus may share a label, and a match then gives each of them.
        alike: dict[str, list[int]] = defaultdict(list)
        for index, (form, entry) in enumerate(self._forms):
            if entry.uri:
                alike[form if form.isupper() else fold(form)].append(index)
        self._homonyms = {own[0]: own for own in alike.values() if len(own) > 1}
        self._is_accepted = np.array([entry.state == "accepted" for _, entry in self._forms], bool)
        self._counting = Counting([_type_of(entry) for _, entry in self._forms])
        self._indexes: dict[str, tuple[PhraseIndex, Keys]] = {}

    def check(self, language: str) -> None:
        if not len(self._index(language)[0]):
            raise InputError("The vocabulary has no phrases. Give one phrase a line.")
        if not self._is_accepted.any():
            raise InputError(
                "No term of the vocabulary is decided, so none can match. Give some a type in NE."
            )

    def offer(self, batch: Batch) -> Offer:
        tokens = batch.tokens
        index, keys = self._index(tokens.language)
        mentions = index.find(TermText.of(tokens))
        mentions = mentions.where(self._is_accepted[mentions.number])
        mentions = mentions.longest() if self._longest else mentions
        mentions = self._with_homonyms(mentions, keys)
        places = (tokens.documents, tokens.document, tokens.in_title, tokens.start)
        verdicts = self._counting.verdicts(
            mentions, denials(tokens), lambda column: in_column(column, *places)
        )
        form, start, stop = mentions.where(verdicts <= Verdict.DENIED)
        verdicts = verdicts[verdicts <= Verdict.DENIED]
        fails = verdicts == Verdict.FAILING
        keys = np.where(fails, ~keys[form], keys[form])
        pairs = pair_with_document(tokens.document[start], keys)
        negated = ~is_among(pairs, pairs[verdicts != Verdict.DENIED])
        why = () if batch.effects is None else (Reason(_LISTED, 1.0),)

        def keyphrase(item: int) -> Keyphrase:
            entry = self._forms[form[item]][1]
            return Keyphrase(
                tokens.spelling(start[item], stop[item]),
                1.0,
                label=f"not {entry.label}" if fails[item] else entry.label,
                type=self._counting.problem_type if fails[item] else entry.type,
                why=why,
                negated=bool(negated[item]),
                uri=entry.uri,
            )

        columns = {"in_vocabulary": np.ones(len(form))}
        return Offer(tokens.document[start], keys, start, stop, keyphrase, columns)

    def _with_homonyms(self, mentions: Mentions, keys: Keys) -> Mentions:
        if not self._homonyms:
            return mentions
        alike = [
            list({keys[form]: form for form in self._homonyms.get(number, [number])}.values())
            for number in mentions.number.tolist()
        ]
        rows = np.repeat(np.arange(len(alike)), list(map(len, alike)))
        return mentions.where(rows)._replace(number=np.fromiter(chain(*alike), int))

    def _index(self, language: str) -> tuple[PhraseIndex, Keys]:
        """With each form's key as a candidate: that of its name, unless another name took it."""
        if language not in self._indexes:
            analyser = Analyser(language, splits_compounds=True)
            names = list(
                dict.fromkeys((entry.label, entry.type, entry.uri) for _, entry in self._forms)
            )
            keys: dict[int, tuple[str, str | None, str | None]] = {}
            for key, name in zip(
                analyser.keys([name[0] for name in names]).tolist(), names, strict=True
            ):
                while key in keys:
                    key = (key + len(keys)) * BASE % MODULUS
                keys[key] = name
            forms = [form for form, _ in self._forms]
            by_name = {name: key for key, name in keys.items()}
            spelled_out = {(entry.label, entry.type) for form, entry in self._forms if " " in form}
            short_forms = [
                " " not in form and (entry.label, entry.type) in spelled_out
                for form, entry in self._forms
            ]
            is_shouted = is_shouted_list(forms, language)
            self._indexes[language] = (
                PhraseIndex(forms, analyser, is_shouted, short_forms=short_forms),
                np.array(
                    [by_name[entry.label, entry.type, entry.uri] for _, entry in self._forms],
                    np.uint64,
                ),
            )
        return self._indexes[language]

    def to_arrays(self) -> dict[str, Array]:
        entries = json.dumps(list(map(astuple, self._entries))).encode()
        return {"entries": np.frombuffer(entries, np.uint8)}

    @classmethod
    def restore(cls, options: Mapping[str, Any], arrays: Arrays, attached: Attached) -> Self:
        entries = json.loads(arrays["entries"].tobytes())
        return cls([Entry(label, tuple(forms), *rest) for label, forms, *rest in entries])


def _type_of(entry: Entry) -> TermType:
    if entry.type in (None, NESTOR_UNTYPED):
        return TermType()
    return TermType(entry.type, entry.role or role_by_name(entry.type), entry.column, entry.nested)
