"""What stands before and after a candidate."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Kind
from keyspan.text.tokens import after


class Boundaries(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "free_left": wording.STANDING_ALONE,
        "free_right": wording.STANDING_ALONE,
        "whole_share": wording.STANDING_ALONE,
        "whole_count": wording.STANDING_ALONE,
        "ends_clause": wording.NEIGHBOURS,
        "after_determiner": wording.NEIGHBOURS,
        "after_preposition": wording.NEIGHBOURS,
        "after_verb_cue": wording.NEIGHBOURS,
        "before_determiner": wording.NEIGHBOURS,
        "first_left": wording.NEIGHBOURS,
        "first_right": wording.NEIGHBOURS,
        "listed": wording.NEIGHBOURS,
        "longer_left": wording.STANDING_ALONE,
        "longer_right": wording.STANDING_ALONE,
        "bracketed": wording.ABBREVIATION,
        "defines_acronym": wording.ABBREVIATION,
    }

    def describe(self, batch: Batch) -> Features:
        candidates = batch.candidates
        tokens, count = candidates.tokens, candidates.count
        start, stop = candidates.start, candidates.stop
        left, right = tokens.kind[start - 1], tokens.kind[stop]
        counts = np.append(count, 0)
        whole = candidates.total(candidates.whole)
        listed = (tokens.kind == Kind.COMMA) | (tokens.kind == Kind.CONJUNCTION)
        bracketed = (left == Kind.OPENING) & (right == Kind.CLOSING)
        acronym = (tokens.kind == Kind.OPENING) & np.roll(tokens.kind == Kind.CLOSING, -2)
        acronym &= after(tokens.kind) == Kind.WORD
        defines = acronym[stop] & (after(tokens.initial)[stop] == tokens.initial[start])
        letter_a_word = after(tokens.length)[stop] == stop - start
        return {
            "free_left": candidates.mean(left != Kind.WORD),
            "free_right": candidates.mean(right != Kind.WORD),
            "whole_share": whole / count,
            "whole_count": whole,
            "ends_clause": candidates.mean(right >= Kind.COMMA),
            "after_determiner": candidates.mean(left == Kind.DETERMINER),
            "after_preposition": candidates.mean(left == Kind.PREPOSITION),
            "after_verb_cue": candidates.mean(
                (left == Kind.BEFORE_VERB) | (left == Kind.AUXILIARY)
            ),
            "before_determiner": candidates.mean(right == Kind.DETERMINER),
            "first_left": left[candidates.first],
            "first_right": right[candidates.first],
            "listed": candidates.most(listed[start - 1].astype(np.int8) + listed[stop]),
            "longer_left": candidates.most(counts[candidates.longer[0]]) / count,
            "longer_right": candidates.most(counts[candidates.longer[1]]) / count,
            "bracketed": candidates.most(bracketed),
            "defines_acronym": candidates.most(defines * (1 + letter_a_word)),
        }
