"""Noun phrases from spaCy, reduced to the lemmas of their nouns and adjectives."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from keyspan.document import Document, Field, Span
from keyspan.errors import KeyspanError, OptionError, require
from keyspan.text.lang import language_code

_PIPELINE = "en_core_web_sm"
_HEADLINE_SHARE = 0.7  # of the longer words start with a capital
_WORD = re.compile(r"[\w+#/.'-]+")
# Far below spaCy's limit, as the parser's memory grows with the length of its text.
_LONGEST_PIECE = 20_000

Mention = tuple[str, int, int]  # normal form, start, end
Parses = dict[tuple[str, int], list[Mention]]
_remembered: ContextVar[Parses | None] = ContextVar("parses", default=None)


def check_language(language: str) -> None:
    if language_code(language) != "en":
        raise OptionError(f"The toolkit parses only English, not {language!r}. Use the ranker.")


def noun_phrases(document: Document, proper_nouns: bool = True) -> dict[str, list[Span]]:
    """Each normal form with its places, in order of first mention."""
    remembered = _remembered.get()
    parses = {} if remembered is None else remembered
    fields: dict[Field, str] = {"title": document.title, "text": document.text}
    found: dict[str, list[Span]] = {}
    for field, text in fields.items():
        if (text, proper_nouns) not in parses:
            parses[text, proper_nouns] = list(_mentions(text, proper_nouns))
        for form, start, end in parses[text, proper_nouns]:
            found.setdefault(form, []).append(Span(field, start, end))
    return found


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


def _mentions(text: str, proper_nouns: bool) -> Iterator[Mention]:
    kept = {"NOUN", "ADJ", "PROPN"} if proper_nouns else {"NOUN", "ADJ"}
    for start, end in _pieces(text):
        # The parser takes a line break for a word, so it sees single spaces.
        matches = list(re.compile(r"[^\s\ud800-\udfff]+").finditer(text, start, end))
        offsets = [offset for match in matches for offset in range(match.start(), match.end() + 1)]
        written = " ".join(match[0] for match in matches)
        parsed = _pipeline()(_in_plain_case(written) if proper_nouns else written)
        for chunk in parsed.noun_chunks:
            words = [token for token in chunk if token.pos_ in kept and _is_word(token, written)]
            if words:
                last = words[-1].idx + len(words[-1]) - 1
                yield " ".join(map(_lemma, words)), offsets[words[0].idx], offsets[last] + 1


def _in_plain_case(text: str) -> str:
    """The tagger takes every word of a headline, or of an upper-case note, for a name."""
    capitals = [word[0].isupper() for word in re.findall(r"[^\W\d_]{4,}", text)]
    if text.isupper() or sum(capitals) > max(1, _HEADLINE_SHARE * len(capitals)):
        return "".join(letter.lower()[0] for letter in text)  # of the same length
    return text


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


def _is_word(word: Any, text: str) -> bool:
    """The tagger calls the symbols of a formula nouns, and addresses too."""
    written = text[word.idx : word.idx + len(word)]
    letters, capitals = (sum(map(test, written)) for test in (str.isalpha, str.isupper))
    return (letters > 2 or capitals > 1) and bool(_WORD.fullmatch(written)) and not word.like_url


def _lemma(word: Any) -> str:
    if word.pos_ == "PROPN" and word.tag_ == "NNPS":  # spaCy leaves a name in the plural
        word.pos_ = "NOUN"
        return _pipeline().get_pipe("lemmatizer").lemmatize(word)[0].lower()
    return word.lemma_.lower()
