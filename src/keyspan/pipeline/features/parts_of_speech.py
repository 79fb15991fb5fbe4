"""What the tagger makes of a candidate's words and their neighbours, over all its occurrences."""

from collections.abc import Iterator, Mapping
from typing import ClassVar
from zlib import crc32

import numpy as np

from keyspan.arrays import Floats
from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind
from keyspan.text.tagger import tag_probabilities
from keyspan.text.tokens import after

_ING = crc32(b"-ing")


class PartsOfSpeech(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "ends_in_head": wording.PART_OF_SPEECH,
        "ends_in_noun": wording.PART_OF_SPEECH,
        "ends_in_verb": wording.PART_OF_SPEECH,
        "cuts_noun_phrase": wording.STANDING_ALONE,
        "starts_with_noun": wording.PART_OF_SPEECH,
        "holds_verb": wording.PART_OF_SPEECH,
        "holds_head": wording.PART_OF_SPEECH,
        "noun_phrase": wording.PART_OF_SPEECH,
        "noun_phrase_count": wording.FREQUENCY,
        "grammatical": wording.PART_OF_SPEECH,
        "once_a_noun": wording.PART_OF_SPEECH,
        "after_modifier": wording.NEIGHBOURS,
        "after_noun_modifier": wording.NEIGHBOURS,
        "after_verb": wording.NEIGHBOURS,
        "before_verb": wording.NEIGHBOURS,
    }

    def describe(self, batch: Batch) -> Features:
        candidates, tokens = batch.candidates, batch.tokens
        head, noun_modifier, modifier, verb, predicate, _ = tag_probabilities(tokens)
        start, last = candidates.start, candidates.stop - 1
        noun, is_followed = head + noun_modifier, after(tokens.kind == Kind.WORD)
        # "mining" ends a term in "data mining", whatever the tagger takes it for.
        ends_in_noun = (noun + verb * (tokens.suffix == _ING))[last]
        # A head before the last word ends one phrase, unless "of" or the like goes on from it.
        clause, broken = _most_before_last(candidates, verb + predicate, head * is_followed)
        complete = head[last] * (1 - clause) * (1 - broken)
        # A stop word at the start needs more than one mention to pass for part of a term.
        first = candidates.head
        opens = (tokens.kind[first] == Kind.WORD) | (tokens.joined | tokens.bound)[first + 1]
        opens |= candidates.count > 1
        # The tagger errs on one word in fifteen, so the best mention decides what is barred. A
        # verbless phrase that is repeated, and alone in having its last word, needs no tag.
        count, verbless = candidates.count, candidates.most(1 - clause)
        is_fixed = (
            (count > 1) & (candidates.size > 1) & (count == candidates.word_count[candidates.tail])
        )
        fixed = is_fixed * verbless * candidates.most(~is_followed[last] * (1 - verb[last]))
        grammatical = candidates.most(ends_in_noun * (1 - clause) * (1 - broken))
        modifies = (noun_modifier + modifier) * is_followed * (tokens.kind == Kind.WORD)
        unmodified = 1 - modifies[start - 1]
        return {
            "ends_in_head": candidates.mean(head[last]),
            "ends_in_noun": candidates.mean(ends_in_noun),
            "cuts_noun_phrase": candidates.mean(np.maximum(modifies[last], 1 - unmodified)),
            "ends_in_verb": candidates.mean(verb[last]),
            "starts_with_noun": candidates.mean(noun[start]),
            "holds_verb": candidates.mean(clause),
            "holds_head": candidates.mean(broken),
            "noun_phrase": candidates.mean(complete),
            "noun_phrase_count": candidates.total(complete * unmodified),
            "grammatical": np.maximum(grammatical, fixed) * opens,
            "once_a_noun": np.maximum(candidates.most(ends_in_noun), fixed),
            "after_modifier": candidates.mean(modifier[start - 1]),
            "after_noun_modifier": candidates.mean(noun_modifier[start - 1]),
            "after_verb": candidates.mean(verb[start - 1]),
            "before_verb": candidates.mean(verb[last + 1]),
        }


def _most_before_last(candidates: Candidates, *columns: Floats) -> Iterator[Floats]:
    """For each occurrence, the highest value of each column among its words but the last."""
    rows = (candidates.stop - candidates.start - 1) * len(candidates.tokens) + candidates.start
    for values in columns:
        running = np.zeros((candidates.longest, len(values)), values.dtype)
        for n in range(1, min(candidates.longest, len(values))):
            np.maximum(
                running[n - 1, : len(values) - n + 1],
                values[n - 1 :],
                out=running[n, : len(values) - n + 1],
            )
        yield running.take(rows)
