"""What stands between the terms of a record: sentences, commas, conjunctions and prepositions."""

from typing import NamedTuple, Self

import numpy as np

from keyspan.arrays import Bools, Ints, is_among
from keyspan.text.folding import form_of
from keyspan.text.kinds import Kind
from keyspan.text.tokens import Tokens, after, before

_POSITIONS = "# l/h r/h lh rh lhs rhs left right front rear fwd aft top bottom upper lower"


class Layout(NamedTuple):
    """Running counts, with an item for each token. The small ones wrap around at 256."""

    paragraphs: Ints  # each column of a record is one
    sentences: Ints
    commas: Ints
    conjunctions: Ints
    prepositions: Ints
    words: Ints  # other than numbers and positions

    @staticmethod
    def marks(tokens: Tokens) -> tuple[Bools, ...]:
        """Tell for each field of a `Layout` which tokens it counts."""
        kind = tokens.kind

        def among(words: str) -> Bools:
            return is_among(
                tokens.form | 1, np.array([form_of(word) | 1 for word in words.split()])
            )

        is_place = np.isin(kind, (Kind.NUMBER, Kind.DROPPED)) | tokens.has_digit | among(_POSITIONS)
        # "#2, 3 & 4" and "No. 2" only say where, and part nothing.
        parts = ~((before(is_place) | before(among("no"))) & after(is_place))
        # In "replaced gasket, R/H engine" the engine is a place, and no part of a list.
        starts_a_place = is_place & before((kind == Kind.COMMA) & parts)
        return (
            kind == Kind.LINE_BREAK,
            (kind == Kind.LINE_BREAK) | (kind == Kind.FULL_STOP) & (parts | before(is_place)),
            (np.isin(kind, (Kind.COMMA, Kind.COLON)) | among("- –")) & parts,
            ((kind == Kind.CONJUNCTION) | among("& + /")) & parts,
            (kind == Kind.PREPOSITION) | among("to"),
            (kind == Kind.WORD) & ~is_place | starts_a_place,
        )

    @classmethod
    def of(cls, marks: list[Bools]) -> Self:
        paragraphs, sentences, *others = marks
        return cls(
            np.cumsum(paragraphs, dtype=np.int32),
            np.cumsum(sentences, dtype=np.int32),
            *(np.cumsum(own, dtype=np.uint8) for own in others),
        )
