"""A small network that tells each English word's part in its sentence, from two words each way.

`scripts/build_tagger.py` trains it. Models rely on its weights, so they never change.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np

from keyspan.arrays import Floats, Hashes, Ints
from keyspan.text.language import SEGMENTED, Kind
from keyspan.text.tokens import Tokens, after, before
from keyspan.text.words import Case, Role

SUFFIXES = 4096
SHAPES = 8 * len(Kind)
# Weights and activations are whole numbers, which floats add exactly in any order. So a word's
# tag does not depend on its batch, or on the BLAS library.
SCALE = 32
_SLOTS = 1 << 18
_TOKENS_AT_ONCE = 1024  # keeps the work in the processor's cache


class Tag(IntEnum):
    HEAD = 0  # a noun that ends its phrase
    NOUN_MODIFIER = 1
    MODIFIER = 2  # an adjective or participle before its noun
    VERB = 3
    PREDICATE = 4  # any other adjective, or an adverb
    OTHER = 5


class Vocabulary:
    """Sorted forms, and a table by their low bits, which finds most far quicker than a search."""

    def __init__(self, forms: Hashes) -> None:
        self.forms, self.slots = forms, np.zeros(_SLOTS, np.int32)
        self.slots[forms % _SLOTS] = np.arange(len(forms))


@dataclass(frozen=True)
class _Weights:
    vocabulary: Vocabulary
    words: Floats  # shape (forms + 1, width): the last stands for an unknown word
    suffixes: Floats
    shapes: Floats
    first: Floats  # shape (3, width, width): for the token before, the token, and the one after
    first_bias: Floats  # a row for each token, which adds quicker than one broadcast row
    second: Floats
    second_bias: Floats
    last: Floats  # shape (width, tags)
    last_bias: Floats


def tag_probabilities(tokens: Tokens) -> Floats:
    """Shape (tags, tokens), 0 for punctuation."""
    if tokens.analyser.language != "en":
        return _without_a_tagger(tokens)
    weights = _weights()
    rows = [np.concatenate([one[-2:], one, one[:2]]) for one in inputs(tokens, weights.vocabulary)]
    scores = np.empty((len(Tag), len(tokens)), np.float32)
    for start in range(0, len(tokens), _TOKENS_AT_ONCE):
        word, suffix, shape = (one[start : start + _TOKENS_AT_ONCE + 4] for one in rows)
        values: Floats = weights.words.take(word, 0) + weights.suffixes.take(suffix, 0)
        values += weights.shapes.take(shape, 0)
        values = _convolved(values, weights.first, weights.first_bias)
        values = _convolved(values, weights.second, weights.second_bias)
        np.matmul(weights.last.T, values.T, out=scores[:, start : start + _TOKENS_AT_ONCE])
    scores += weights.last_bias[:, None]
    scores -= scores.max(axis=0)
    odds: Floats = np.exp(np.divide(scores, SCALE, out=scores), out=scores)
    odds /= odds.sum(axis=0)
    odds *= tokens.is_word  # or the full stop that ends a document would tell of the next one
    return odds


def _without_a_tagger(tokens: Tokens) -> Floats:
    """A content word is a noun, unless its dictionary, segmenter or lack of a capital says no."""
    language, role = tokens.analyser.language, tokens.role
    content = (tokens.kind <= Kind.NUMBER) | (role == Role.MAY_BE_CONTENT)
    goes_on = after(content)
    if language in SEGMENTED:  # a Chinese verb often names a thing, so it is only half one
        verb = 0.4 * (role == Role.VERB)
    elif language == "de":
        verb = 0.9 * (
            (tokens.case == Case.LOWER)
            & tokens.cased[tokens.document]
            & (tokens.kind != Kind.NUMBER)
        )
        goes_on &= after(tokens.joined)
    else:
        follows_its_article = (before(tokens.kind) == Kind.DETERMINER) | (
            before(tokens.kind) == Kind.PREPOSITION
        )
        verb = 0.9 * ((role == Role.VERB) & ~follows_its_article)
        goes_on &= after(verb) == 0
    attributive = (language == "de") * verb * after(content & (tokens.case != Case.LOWER))
    odds = np.zeros((len(Tag), len(tokens)), np.float32)
    odds[Tag.HEAD], odds[Tag.NOUN_MODIFIER] = (1 - verb) * ~goes_on, (1 - verb) * goes_on
    odds[Tag.MODIFIER], odds[Tag.VERB] = attributive, verb - attributive
    odds *= content
    odds[Tag.OTHER] = ~content
    return odds


def inputs(tokens: Tokens, vocabulary: Vocabulary) -> tuple[Ints, Ints, Ints]:
    """Each token's row among the words, the suffixes and the shapes."""
    forms, slots = vocabulary.forms, vocabulary.slots
    at = slots.take(tokens.form & (_SLOTS - 1))
    missed = np.flatnonzero(forms.take(at) != tokens.form)
    found = np.searchsorted(forms, tokens.form[missed])
    at[missed] = np.where(forms.take(found, mode="clip") == tokens.form[missed], found, len(forms))
    shape = 8 * tokens.kind.astype(int) + 4 * tokens.has_digit + tokens.case
    return at, tokens.suffix & (SUFFIXES - 1), shape


def _convolved(values: Floats, weights: Floats, bias: Floats) -> Floats:
    """One token shorter at each end."""
    width, total = values.shape[1], np.empty((len(values) - 2, bias.shape[1]), np.float32)
    for offset in range(3):  # every third window lies end to end, so none needs a copy
        rows = total[offset::3]
        windows = values[offset : offset + 3 * len(rows)].reshape(-1, 3 * width)
        np.matmul(windows, weights.reshape(3 * width, -1), out=rows)
    total += bias[: len(total)]
    return np.rint(total.clip(0, np.inf, out=total), out=total)


@cache
def _weights() -> _Weights:
    with (files("keyspan.text") / "tagger.npz").open("rb") as file, np.load(file) as stored:
        arrays = {name: stored[name].astype(np.float32) for name in stored if name != "forms"}
        for name in ("first", "second", "last"):
            arrays[name] /= 2 * SCALE
        for name in ("first_bias", "second_bias"):
            arrays[name] = np.tile(arrays[name], (_TOKENS_AT_ONCE + 2, 1))
        return _Weights(Vocabulary(stored["forms"]), **arrays)
