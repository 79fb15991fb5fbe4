"""Keyphrases as people list them in a cell or a line."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from keyspan.errors import InputError

URI = r"(?:https?://|urn:|info:)[^\s<>]++"
_URI = re.compile(URI)
# In order of strength. The dot of "N·m" or "CuSO4·5H2O" separates nothing.
_STRONG_SEPARATORS = tuple(map(re.compile, ("[;；]", r"\|", r"\s·|·\s", "•")))
_MOST_COMMA_LISTS_PER_OTHER = 9
# The comma of "1,2-dichloroethane" or "N,N-dimethyl" separates nothing.
_COMMA = re.compile(r",(?!(?<=\d,)\d)(?!(?<=\b[NOS],)[NOS]-)")
_LIST = re.compile(r"""\[\s*(["'].*)?\]""", re.DOTALL)


def separator_kind(cell: object) -> Literal["strong", "comma"] | None:
    """Return what could separate the phrases of a cell, if anything."""
    if not isinstance(cell, str):
        return None
    if any(separator.search(cell) for separator in _STRONG_SEPARATORS):
        return "strong"
    return "comma" if "," in cell else None


def commas_separate(cells: Iterable[object]) -> bool:
    """Tell whether commas separate a column's phrases, as hardly any cell has another way."""
    kinds = Counter(map(separator_kind, cells))
    return not kinds["strong"] or kinds["comma"] > _MOST_COMMA_LISTS_PER_OTHER * kinds["strong"]


def split_keyphrases(value: object, commas: bool = True) -> tuple[str, ...]:
    if isinstance(value, str):
        value = _split(value.strip(), commas)
    if isinstance(value, int | float):
        value = [value]
    if not isinstance(value, Iterable) or isinstance(value, dict | bytes):
        raise InputError("the keyphrases are not a list or a text. Give a list of phrases.")
    phrases = (item.get("phrase", item) if isinstance(item, dict) else item for item in value)
    return tuple(phrase for item in phrases if item is not None and (phrase := _phrase(item)))


def subjects_of(value: object) -> tuple[str, ...] | None:
    """The URIs in a cell or a list; None if it holds anything else, such as names of fields."""
    if isinstance(value, str):
        value = re.split(r"[\s;|]+", value.strip())
    if not isinstance(value, list | tuple):
        return None
    items = (item.get("uri") if isinstance(item, dict) else item for item in value)
    uris = tuple(str(item).strip().strip("<>") for item in items if item)
    return uris if uris and all(map(_URI.fullmatch, uris)) else None


def split_listed(items: Iterable[str], commas: bool = True) -> tuple[str, ...]:
    """Where a format has a place for each phrase, some exports still put them all in one."""
    filled = [item for item in items if item.strip()]
    return tuple(
        phrase for item in filled for phrase in split_keyphrases(item, commas and len(filled) == 1)
    )


def _phrase(item: object) -> str:
    if not isinstance(item, str | int | float):
        raise InputError(f"a keyphrase is a {type(item).__name__}. Give each one as a text.")
    return " ".join(str(item).split())


def _split(cell: str, commas: bool) -> object:
    if _LIST.fullmatch(cell):
        for parse in (json.loads, ast.literal_eval):  # pandas writes lists as Python does
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return parse(cell)
        raise InputError(f"the list {cell[:60]!r} is broken. Join the phrases with ';' instead.")
    for separator in _STRONG_SEPARATORS:
        if separator.search(cell):
            return separator.split(cell)
    return _COMMA.split(cell) if commas and "," in cell else cell.splitlines()
