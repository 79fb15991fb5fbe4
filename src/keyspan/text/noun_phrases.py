"""Noun phrases from spaCy, reduced to the lemmas of their nouns and adjectives."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from keyspan.document import Document, Field, Span
from keyspan.errors import KeyspanError, OptionError, require
from keyspan.text.language import language_code

_PIPELINE = "en_core_web_sm"
_KEPT = {"NOUN", "ADJ"}
_WORD = re.compile(r"[\w+#/.'-]+")
# Far below spaCy's limit, as the parser's memory grows with the length of its text.
_LONGEST_PIECE = 20_000

Mention = tuple[str, int, int]  # normal form, start, end
_remembered: ContextVar[dict[str, list[Mention]] | None] = ContextVar("parses", default=None)


def check_language(language: str) -> None:
    if language_code(language) != "en":
        raise OptionError(f"The toolkit parses only English, not {language!r}. Use the ranker.")


def noun_phrases(document: Document) -> dict[str, list[Span]]:
    """Each normal form with its places, in order of first mention."""
    remembered = _remembered.get()
    parses = {} if remembered is None else remembered
    fields: dict[Field, str] = {"title": document.title, "text": document.text}
    found: dict[str, list[Span]] = {}
    for field, text in fields.items():
        if text not in parses:
            parses[text] = list(_mentions(text))
        for form, start, end in parses[text]:
            found.setdefault(form, []).append(Span(field, start, end))
    return found


@lru_cache(maxsize=100_000)
def normalise(phrase: str) -> str:
    """A gold phrase in the normal form of the candidates."""
    return _form(_kept(_pipeline()(" ".join(phrase[:_LONGEST_PIECE].split()), disable=["parser"])))


@contextmanager
def parsing_once() -> Iterator[None]:
    """Keep every parse until the block ends, for work that meets a corpus many times."""
    outer = _remembered.get()
    token = _remembered.set({} if outer is None else outer)
    try:
        yield
    finally:
        _remembered.reset(token)


def is_parsing_once() -> bool:
    return _remembered.get() is not None


@cache
def _pipeline() -> Any:
    require("spacy", "toolkit")
    if find_spec(_PIPELINE) is None:
        raise KeyspanError(
            f"spaCy's English pipeline is not installed. Run: python -m spacy download {_PIPELINE}"
        )
    return import_module(_PIPELINE).load(exclude=["ner"])


def _mentions(text: str) -> Iterator[Mention]:
    for start, end in _pieces(text):
        # The parser takes a line break for a word, so it sees single spaces.
        matches = list(re.compile(r"[^\s\ud800-\udfff]+").finditer(text, start, end))
        offsets = [offset for match in matches for offset in range(match.start(), match.end() + 1)]
        for chunk in _pipeline()(" ".join(match[0] for match in matches)).noun_chunks:
            if words := _kept(chunk):
                last = words[-1].idx + len(words[-1]) - 1
                yield _form(words), offsets[words[0].idx], offsets[last] + 1


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, the long ones cut after a sentence or else after a word."""
    start = 0
    for end in [*(gap.start() for gap in re.finditer(r"\n[ \t\r]*\n", text)), len(text)]:
        while end - start > _LONGEST_PIECE:
            window = re.sub(r"\s", " ", text[start : start + _LONGEST_PIECE])
            cut = start + (window.rfind(". ") + 1 or window.rfind(" ") + 1 or _LONGEST_PIECE)
            yield start, cut
            start = cut
        if text[start:end].strip():
            yield start, end
        start = end


def _kept(words: Any) -> list[Any]:
    return [word for word in words if word.pos_ in _KEPT and _is_word(word)]


def _is_word(word: Any) -> bool:
    """The tagger calls the symbols of a formula nouns, and addresses too."""
    letters, capitals = (sum(map(test, word.text)) for test in (str.isalpha, str.isupper))
    return (letters > 2 or capitals > 1) and bool(_WORD.fullmatch(word.text)) and not word.like_url


def _form(words: list[Any]) -> str:
    return " ".join(word.lemma_.lower() for word in words)
