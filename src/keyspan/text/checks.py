"""Warnings about text that the chosen language does not suit."""

from collections.abc import Iterable, Iterator

import regex

from keyspan.document import Document
from keyspan.errors import warn
from keyspan.text.language import NAMES, get_language
from keyspan.text.words import UNSPACED

_SAMPLE = 2000  # characters of a document
_LEAST_WORDS = 12
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_FIRST_DOCUMENTS = 200  # enough to notice a wrong language


def warning_of_language(documents: Iterable[Document], language: str) -> Iterator[Document]:
    """Pass documents on, with one warning of each kind at most."""
    unspaced = foreign = False
    for checked, document in enumerate(documents, 1):
        sample = f"{document.title[:_SAMPLE]} {document.text[:_SAMPLE]}"
        if not unspaced and not sample.isascii() and _is_unspaced(sample):
            unspaced = True
            warn(
                f"Document {document.id!r} is in a script without spaces, such as Chinese or "
                "Japanese, which is not supported yet. That text gives no phrases.",
                topic="script",
            )
        if not foreign and checked <= _FIRST_DOCUMENTS and (other := _likelier(sample, language)):
            foreign = True
            warn(
                f"Document {document.id!r} looks like {NAMES[other].title()}, but is read as "
                f"{NAMES[language].title()}. If so, give --language {other}.",
                topic="language",
            )
        yield document


def _is_unspaced(sample: str) -> bool:
    return 5 * len(UNSPACED.findall(sample)) > sum(map(str.isalpha, sample))


def _likelier(sample: str, language: str) -> str | None:
    """Another language whose stop words are far more common in the sample."""
    words = [word for word in _WORD.findall(sample.casefold()) if len(word) > 1]

    def known(code: str) -> list[str]:
        return [word for word in words if word in get_language(code).stop_words]

    own = len(known(language))
    if len(words) < _LEAST_WORDS or own > len(words) / 8:
        return None
    best = max(NAMES, key=lambda code: len(known(code)))
    found = known(best)
    return best if len(found) > max(len(words) / 4, 2 * own) and len(set(found)) > 3 else None
