"""Which language a document is in, by langid. English is known sooner, by its function words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from keyspan.document import Document
from keyspan.text.lang import ALL_NAMES, NAMES, NOT_IN_LATIN_LETTERS, get_language, language_code
from keyspan.text.lang.en.inflection import base_form, lexicon

Item = TypeVar("Item")

AUTO = "auto"
_SAMPLE = 400  # characters of a title, and of a text
_SHORT = 120  # characters, under which a text tells too little
_LONG = 6000
_FIRST_DOCUMENTS = 200
_FEW_LETTERS = 20
_LEAST_LOWER_CASE_WORDS = 3
# Of 6,000 terse English work orders, langid takes none for foreign by this much. It is this sure
# of nine in ten short sentences in the other languages of the treebanks.
_CLEAR_LOG_ODDS = 25
_CLOSE_LOG_ODDS = 8
_ENGLISH = {"the", "of", "and", "with", "that", "this", "from", "are", "which", "were", "by", "to"}
_FUNCTION_WORDS = 0.12  # of the words: prose has three times as many
_PLAINLY_ENGLISH = 4  # times "the" or "and" in a sample, as most English prose has
_PROSE = re.compile(r"\s*[A-Z](?:[a-z']+,? ){8}")  # with no English function word, it is foreign
_LONGER_WORD = re.compile(r"\b[a-z]{3,}\b")
_MOSTLY = 0.7
_ACCENTED = re.compile(r"[À-ÖØ-öø-ɏḀ-ỿ]")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u02ff\u1d00-\u2bff\ufb00-\ufb06\U0001d400-\U0001d7ff]")


def language_of(document: Document) -> str:
    """Return a document's language. A short note has its file's, unless it clearly has another."""
    text, usual = _sample(document), document.file_language
    if not usual or len(text) >= _SHORT:
        return _detected(text) or usual or "en"
    if usual == "en" and not _may_be_foreign(text):
        return usual
    if _has_other_script(text) != (usual in NOT_IN_LATIN_LETTERS):
        return _detected(text) or "en"
    return _clearly_other_language(text, usual) or usual


def clear_language(document: Document, usual: str) -> str:
    """Return a document's language if it clearly is not the `usual` one, and else that."""
    text = _sample(document)
    if len(text) < _SHORT and usual == "en" and not _may_be_foreign(text):
        return usual
    detected = _detected(text)
    if detected == usual or (detected is None and usual == "en"):
        return usual
    return _clearly_other_language(text, usual) or usual


def commonest_language(documents: Sequence[Document]) -> str:
    """By their amount of text. Short ones are judged together."""
    texts = list(map(_sample, documents))
    long = [text for text in texts if len(text) >= _SHORT]
    votes: Counter[str] = Counter()
    for text in (*long, ". ".join(text for text in texts if len(text) < _SHORT)):
        votes[_detected(text) or "en"] += len(text)
    return votes.most_common(1)[0][0]


def corpus_language(documents: Iterable[Document]) -> tuple[str, Iterator[Document]]:
    """That of the first documents; and all of them, still unread."""
    rest = iter(documents)
    first = list(islice(rest, _FIRST_DOCUMENTS))
    return commonest_language(first), chain(first, rest)


def with_file_language(items: Iterable[Item]) -> Iterator[Item]:
    """Tell the documents among one file's items what language it is in."""
    rest, first = iter(items), list[Item]()
    try:
        first.extend(islice(rest, _FIRST_DOCUMENTS))
    except Exception:  # what came before the fault is still given
        yield from first
        raise
    documents = [item for item in first if isinstance(item, Document)]
    language = commonest_language(documents) if len(documents) > 1 else ""
    for item in chain(first, rest):
        if isinstance(item, Document):
            object.__setattr__(item, "file_language", language)  # nobody else holds it yet
        yield item


def _sample(document: Document) -> str:
    """A long text is sampled throughout, as it may open with names or a translated abstract."""
    text = document.text
    if len(text) > _LONG:
        places = (len(text) * part // 6 for part in range(1, 5))
        sample = " ".join(text[start : start + _SAMPLE // 2] for start in places)
    else:
        title, text = document.title[:_SAMPLE], text[:_SAMPLE]
        sample = text if _text_outweighs(title, text) else f"{title} {text}"
    if sample.isascii():
        return sample
    return _without_foreign_names(unicodedata.normalize("NFC", sample))


def _text_outweighs(title: str, text: str) -> bool:
    """A title in another script than its text is a name or a translation."""
    differs = _has_other_script(title) != _has_other_script(text)
    return differs and sum(map(str.isalpha, text)) >= min(len(title), _FEW_LETTERS)


def _without_foreign_names(text: str) -> str:
    """Leave the capitalised words of another script out of a sentence in Latin letters."""
    if not _has_other_script(text):
        return text
    latin, other = list[str](), list[str]()
    for word in text.split():
        (other if _OTHER_SCRIPT.search(word) else latin).append(word)
    is_sentence = sum(map(str.islower, latin)) >= _LEAST_LOWER_CASE_WORDS
    are_names = all(word != word.lower() for word in other)
    return " ".join(latin) if is_sentence and are_names else text


def _may_be_foreign(note: str) -> bool:
    """A quick test, which spares langid nearly all English notes."""
    if not note.isascii():
        return True
    if len(_function_words().keys() & note.lower().split()) < 2:
        return False
    words = _LONGER_WORD.findall(note.lower())  # "air con fan" has two Italian function words
    return sum(map(_is_english, words)) <= _MOSTLY * len(words)


def _is_english(word: str) -> bool:
    return word in get_language("en").stop_words or base_form(word) in lexicon().bases


def _clearly_other_language(note: str, usual: str) -> str | None:
    ranking = _identifier().rank(note.lower().encode(errors="replace"))
    log_odds = {language_code(language): value for language, value in reversed(ranking)}
    best = language_code(ranking[0][0])
    is_clear = usual in log_odds and log_odds[best] - log_odds[usual] > _CLEAR_LOG_ODDS
    return best if is_clear else None


def _detected(text: str) -> str | None:
    """None if nothing speaks against English: langid is slow to open, and errs on terse notes."""
    if not _has_other_script(text):
        if text.count(" the ", -_SAMPLE) + text.count(" and ", -_SAMPLE) >= _PLAINLY_ENGLISH:
            return "en"
        words = text.lower().split()
        english = sum(map(get_language("en").stop_words.__contains__, words)) / max(len(words), 1)
        if english > 2 * _FUNCTION_WORDS and len(_ENGLISH.intersection(words)) > 1:
            return "en"
        is_accented = len(_ACCENTED.findall(text)) > len(words) / 20
        is_prose = not english and len(text) >= _SHORT and _PROSE.match(text)
        if not (is_accented or is_prose or _is_foreign(words, english)):
            return None
    ranking = _identifier().rank(text[: 10 * _SAMPLE].encode(errors="replace"))
    # A few Russian words score as well in Macedonian, so a supported language wins a close race.
    close = [
        language_code(name) for name, odds in ranking if ranking[0][1] - odds < _CLOSE_LOG_ODDS
    ]
    return next((language for language in close if language in NAMES), close[0])


def _has_other_script(text: str) -> bool:
    """More than the odd Greek letter."""
    return not text.isascii() and 4 * len(_OTHER_SCRIPT.findall(text)) > sum(map(str.isalpha, text))


def _is_foreign(words: Sequence[str], english: float) -> bool:
    """Whether some language has more function words here than English has, and several."""
    known = _function_words()
    found = Counter(language for word in words for language in known.get(word, ()))
    distinct = Counter(language for word in set(words) for language in known.get(word, ()))
    least = max(english, _FUNCTION_WORDS) * len(words)
    return any(count > least and distinct[language] > 1 for language, count in found.items())


@cache
def _function_words() -> dict[str, list[str]]:
    """The short stop words of the languages in Latin letters, each with its languages."""
    known: dict[str, list[str]] = {}
    for language in sorted(NAMES.keys() - NOT_IN_LATIN_LETTERS - {"en"}):
        for word in get_language(language).stop_words:
            if 1 < len(word) <= 4 and word not in get_language("en").stop_words:
                known.setdefault(word, []).append(language)
    return known


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([label for label in identifier.labels if label in (*ALL_NAMES, "no")])
    return identifier
