"""A small network that tells each English word's part in its sentence, from two words each way.

`scripts/build_tagger.py` trains it. Models rely on its weights, so they never change.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np

from keyspan.arrays import Floats, Hashes, Ints, stable_order
from keyspan.text.kinds import Kind, Role
from keyspan.text.lang import get_language
from keyspan.text.tokens import Tokens

SUFFIXES = 4096
SHAPES = 8 * len(Kind)
# Weights and activations are whole numbers, which floats add exactly in any order. So a word's
# tag does not depend on its batch, or on the BLAS library.
SCALE = 32
_TOKENS_AT_ONCE = 1024  # keeps the work in the processor's cache


class Tag(IntEnum):
    HEAD = 0  # a noun that ends its phrase
    NOUN_MODIFIER = 1
    MODIFIER = 2  # an adjective or participle before its noun
    VERB = 3
    PREDICATE = 4  # any other adjective, or an adverb
    OTHER = 5


@dataclass(frozen=True)
class _Weights:
    forms: Hashes  # sorted
    words: Ints  # shape (forms + 1, width): the last stands for an unknown word
    suffixes: Ints
    shapes: Ints
    first: Floats  # shape (3, width, width): for the token before, the token, and the one after
    first_bias: Ints
    second: Floats
    second_bias: Floats  # a row for each token, which adds quicker than one broadcast row
    last: Floats  # shape (width, tags)
    last_bias: Ints


def tag_probabilities(tokens: Tokens) -> Floats:
    """Shape (tags, tokens), 0 for punctuation."""
    if not get_language(tokens.language).HAS_TAGGER:
        return _without_a_tagger(tokens)
    weights = _weights()
    example, number = tokens.types
    word, suffix, shape = inputs(tokens, weights.forms, example)
    embedded = weights.words.take(word, 0).astype(np.int16)
    embedded += weights.suffixes.take(suffix, 0)
    embedded += weights.shapes.take(shape, 0)
    # What each type of token adds to the first layer, from each of a window's three places.
    left, own, right = embedded.astype(np.float32) @ weights.first
    own += weights.first_bias
    number = np.concatenate([number[-2:], number, number[:2]])
    scores = np.empty((len(Tag), len(tokens)), np.float32)
    for start in range(0, len(tokens), _TOKENS_AT_ONCE):
        types = number[start : start + _TOKENS_AT_ONCE + 4]
        values: Floats = left.take(types[:-2], 0)
        values += own.take(types[1:-1], 0)
        values += right.take(types[2:], 0)
        values = _convolved(_rectified(values), weights.second, weights.second_bias)
        np.matmul(weights.last.T, values.T, out=scores[:, start : start + _TOKENS_AT_ONCE])
    scores += weights.last_bias[:, None]
    scores -= scores.max(axis=0)
    odds: Floats = np.exp(np.divide(scores, SCALE, out=scores), out=scores)
    odds /= odds.sum(axis=0)
    odds *= tokens.is_word  # or the full stop that ends a document would tell of the next one
    return odds


def _without_a_tagger(tokens: Tokens) -> Floats:
    """A content word is a noun, unless its dictionary, segmenter or lack of a capital says no."""
    content = (tokens.kind <= Kind.NUMBER) | (tokens.role == Role.MAY_BE_CONTENT)
    verb, goes_on, attributive = get_language(tokens.language).word_classes(tokens, content)
    odds = np.zeros((len(Tag), len(tokens)), np.float32)
    odds[Tag.HEAD], odds[Tag.NOUN_MODIFIER] = (1 - verb) * ~goes_on, (1 - verb) * goes_on
    odds[Tag.MODIFIER], odds[Tag.VERB] = attributive, verb - attributive
    odds *= content
    odds[Tag.OTHER] = ~content
    return odds


def inputs(
    tokens: Tokens, forms: Hashes, rows: Ints | slice = slice(None)
) -> tuple[Ints, Ints, Ints]:
    """These tokens' rows among the words, the suffixes and the shapes."""
    form = tokens.form[rows]
    word, order = np.empty(len(form), np.int64), stable_order(form)
    word[order] = np.searchsorted(forms, form[order])  # quicker in order
    word[forms.take(word, mode="clip") != form] = len(forms)
    shape = 8 * tokens.kind[rows].astype(int) + 4 * tokens.has_digit[rows] + tokens.case[rows]
    return word, tokens.suffix[rows] & (SUFFIXES - 1), shape


def _convolved(values: Floats, weights: Floats, bias: Floats) -> Floats:
    """One token shorter at each end."""
    width, total = values.shape[1], np.empty((len(values) - 2, bias.shape[1]), np.float32)
    for offset in range(3):  # every third window lies end to end, so none needs a copy
        rows = total[offset::3]
        windows = values[offset : offset + 3 * len(rows)].reshape(-1, 3 * width)
        np.matmul(windows, weights.reshape(3 * width, -1), out=rows)
    total += bias[: len(total)]
    return _rectified(total)


def _rectified(values: Floats) -> Floats:
    return np.rint(values.clip(0, np.inf, out=values), out=values)


@cache
def _weights() -> _Weights:
    with np.load(Path(__file__).with_suffix(".npz")) as stored:
        arrays = dict(stored)
    for name in ("first", "second", "last"):
        arrays[name] = arrays[name] / np.float32(2 * SCALE)
    arrays["second_bias"] = np.tile(arrays["second_bias"].astype(np.float32), (_TOKENS_AT_ONCE, 1))
    return _Weights(**arrays)
