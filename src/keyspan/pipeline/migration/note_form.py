"""A note lists work, things and faults with no grammar between them: part it at the verbs.

Models of format 1 read this column, and no newer one does. The constants were chosen on the
even lines of MaintIE.
"""

from collections.abc import Mapping
from typing import ClassVar
from zlib import crc32

import numpy as np

from keyspan.arrays import is_among
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang.en import words as english
from keyspan.text.tokens import after, before

_ACTIONS = np.array([crc32(word.encode()) for word in english.ACTIONS], np.uint32)
_CONDITIONS = np.array([crc32(word.encode()) for word in english.CONDITIONS], np.uint32)


class NoteForm(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "note_form": "naming one whole thing, fault or action in a short note",
    }
    DTYPE = np.float64

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        tokens, head, tail = candidates.tokens, candidates.head, candidates.tail
        content = tokens.kind <= Kind.NUMBER
        particle = (tokens.role == Role.PARTICLE) & before(tokens.role == Role.PHRASAL_VERB)
        # "check" is work in "check valve seat", but part of a name in "replace check valve".
        action = is_among(tokens.form, _ACTIONS) & (~before(content) | ~after(content))
        verb = action | is_among(tokens.form, _CONDITIONS) | after(particle)
        verb |= before(tokens.kind == Kind.NEGATION)
        verb |= before(tokens.role == Role.OF) & np.roll(tokens.role == Role.PARTICLE, 2)
        verb &= ~tokens.joined & ~after(tokens.joined)
        thing = content & ~verb
        name = thing & (tokens.kind == Kind.WORD)

        verbs = candidates.word_sum(verb)
        mixed = verbs + (candidates.word_sum(thing) > 0) > 1
        linked = (candidates.word_sum(tokens.role == Role.LINK) > 0) & ~tokens.joined[tail]
        starts, ends = ~(thing[head] & name[head - 1]), ~(thing[tail] & name[tail + 1])
        words = candidates.size - candidates.word_sum(tokens.joined)
        form = (
            0.3 * (1.0 * starts + ends)
            + 1.0 * (starts & ends)
            - 1.0 * (~(starts & ends) & (words == 1))
            - 1.4 * np.maximum(words - 3, 0)
            - 5.0 * (mixed | linked)
        )
        return {"note_form": form}
