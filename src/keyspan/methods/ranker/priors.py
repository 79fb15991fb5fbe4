"""Corrections for documents much shorter or longer than those that a model learned from.

The constants were chosen on the even lines of DUC-2001 and MaintIE.
"""

from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np

from keyspan.text import english
from keyspan.text.candidates import NOTE_WORDS, Candidates, is_among
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, after, before
from keyspan.text.words import Role

_ACTIONS = np.array([crc32(word.encode()) for word in english.ACTIONS], np.uint32)
_CONDITIONS = np.array([crc32(word.encode()) for word in english.CONDITIONS], np.uint32)
_FAMILIAR = 20  # documents of a length that it takes to know that length


@dataclass(frozen=True)
class Experience:
    """The lengths of the documents that a round of training saw."""

    longest: float
    knows_notes: bool

    @classmethod
    def of(cls, lengths: Array) -> Self:
        longest = np.sort(lengths)[-min(_FAMILIAR, len(lengths) // 10 + 1)]
        return cls(max(float(longest), NOTE_WORDS), bool(np.mean(lengths <= NOTE_WORDS) > 0.2))

    def correct(self, candidates: Candidates, log_odds: Array) -> Array:
        length = candidates.tokens.lengths[candidates.document]
        excess = np.clip(np.log2(length / self.longest), 0, 1)
        if excess.any():
            log_odds = log_odds + excess * _salience(candidates)
        if (notes := self.strange_notes(candidates)).any():
            log_odds = np.where(notes, _as_note(candidates, log_odds), log_odds)
        return log_odds

    def strange_notes(self, candidates: Candidates) -> Array:
        """Whether each candidate stands in a note, though training saw hardly any."""
        is_note = candidates.tokens.lengths[candidates.document] <= NOTE_WORDS
        return is_note & (not self.knows_notes)


def _salience(candidates: Candidates) -> Array:
    """In an abstract any good phrase may be a keyphrase; a long text must also dwell on it."""
    early = candidates.stem_total(1 / (candidates.tokens.position + 50))
    salience = candidates.word_sum(early) * candidates.count**0.75 / candidates.size**0.25
    return 1.2 * np.log(4 * salience / candidates.best_in_document(salience))


def _as_note(candidates: Candidates, log_odds: Array) -> Array:
    """A note lists work, things and faults with no grammar between them: part it at the verbs."""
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
    return (
        0.8 * log_odds
        + 0.3 * (1.0 * starts + ends)
        + 1.0 * (starts & ends)
        - 1.0 * (~(starts & ends) & (words == 1))
        - 1.4 * np.maximum(words - 3, 0)
        - 5.0 * (mixed | linked)
    )
