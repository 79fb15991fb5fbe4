"""Warnings about text that its language's treatment does not suit."""

from collections.abc import Iterable, Iterator

from keyspan.document import Document
from keyspan.errors import option, warn
from keyspan.text.detection import AUTO, language_of
from keyspan.text.lang import NAMES, get_language, name_of
from keyspan.text.token_pattern import UNSPACED

_SAMPLE = 2000  # characters of a document
_LONG = 60  # characters, from which a text's language is worth a warning
_FIRST_DOCUMENTS = 200  # enough to notice a wrong language


def warning_of_language(documents: Iterable[Document], language: str) -> Iterator[Document]:
    """Pass documents on, with one warning of each kind at most. `language` may be AUTO."""
    unspaced, foreign = False, language == AUTO
    for checked, document in enumerate(documents, 1):
        if not (unspaced or (document.text.isascii() and document.title.isascii())):
            unspaced = _warn_if_unspaced(document, language)
        if not foreign and checked <= _FIRST_DOCUMENTS and len(document.text) > _LONG:
            found = language_of(document)
            if foreign := found != language and (found != "en" or len(document.text) > 5 * _LONG):
                warn(
                    f"Document {document.id!r} looks like {name_of(found)}, but is read as "
                    f"{name_of(language)}. If so, give {option('language', found)}.",
                    topic="language",
                )
        yield document


def warn_if_unsupported(language: str, subject: str = "The text") -> None:
    if language not in NAMES:
        warn(
            f"{subject} is in {name_of(language)}, which is not supported. It is read by general "
            "rules, and its phrases will be poorer.",
            topic=language,
        )


def warn_if_matched_poorly(language: str) -> None:
    if not get_language(language).matches_inflections:
        warn(
            f"Terms in {name_of(language)} may be missed where they are inflected, or carry a "
            "particle or an article. List such forms as variants.",
            topic=f"matching {language}",
        )


def _warn_if_unspaced(document: Document, language: str) -> bool:
    sample = document.text[:_SAMPLE].strip() or document.title[:_SAMPLE]
    if not UNSPACED.search(sample) or 5 * len(UNSPACED.findall(sample)) <= sum(
        map(str.isalpha, sample)
    ):
        return False
    found = language_of(document)
    if get_language(found if language == AUTO else language).SEGMENTER_MODULES:
        return False
    remedy = (
        f"Give {option('language', found)}."
        if get_language(found).SEGMENTER_MODULES
        else "Only Chinese and Japanese can be cut into words."
    )
    warn(
        f"Document {document.id!r} has a script without spaces, which gives no phrases. {remedy}",
        topic="script",
    )
    return True
