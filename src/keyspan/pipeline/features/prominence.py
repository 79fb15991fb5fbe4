"""What a document does to put a phrase forward: its title, and the abbreviations it defines."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from keyspan.pipeline.batch import Batch
from keyspan.pipeline.features import wording
from keyspan.pipeline.parts import FeatureGroup, Features
from keyspan.text.kinds import Kind, Role
from keyspan.text.tokens import after

_TITLE = "its place in the title"


class Prominence(FeatureGroup):
    COLUMNS: ClassVar[Mapping[str, str]] = {
        "abbreviated": wording.ABBREVIATION,
        "other_form_count": wording.ABBREVIATION,
        "either_form_share": wording.FREQUENCY,
        "either_form_first": wording.POSITION,
        "in_long_form": wording.ABBREVIATION,
        "whole_in_title": _TITLE,
        "from_title_end": _TITLE,
        "cuts_word": wording.STANDING_ALONE,
        "ends_in_letter": wording.LENGTH,
    }

    def describe(self, batch: Batch) -> Features:
        candidates, tokens = batch.candidates, batch.tokens
        head, tail, count = candidates.head, candidates.tail, candidates.count
        other = candidates.other_form
        has_other, first = other >= 0, tokens.position[head]
        other_count = count[other] * has_other
        in_long_form = np.zeros(len(tokens), bool)
        for abbreviation in tokens.abbreviations:
            in_long_form[slice(*abbreviation.long)] = True
        content = tokens.kind == Kind.WORD
        title_words = tokens.per_document(tokens.in_title & tokens.is_word)[candidates.document]
        in_title = tokens.in_title[head]
        letter = content & (tokens.role == Role.LETTER)
        is_cut = after(tokens.joined | letter)
        return {
            "abbreviated": has_other * np.sign(candidates.size - candidates.size[other] - 0.5),
            "other_form_count": other_count,
            "either_form_share": (count + other_count) / candidates.best_in_document(count),
            "either_form_first": np.where(has_other, np.minimum(first, first[other]), first),
            "in_long_form": candidates.mean(in_long_form[candidates.start]),
            "whole_in_title": np.where(in_title, 2 * ~content[tail + 1] + ~content[head - 1], -1),
            "from_title_end": np.where(in_title, title_words - tokens.position[tail], -1),
            "cuts_word": candidates.mean(is_cut[candidates.stop - 1]),
            "ends_in_letter": letter[tail],
        }
