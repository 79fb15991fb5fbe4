"""Gold keyphrases that are listed in their own document, which gives the answer away.

Phrases are compared by their letters and digits alone, so case, accents, hyphens and line breaks
make no difference.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from keyspan.document import Document, Field
from keyspan.errors import option, warn
from keyspan.readers.embedded import KEYWORDS_NAME, blanked, keyword_lists

Stretch = tuple[int, int]  # a start and an end

_NOT_A_LETTER = re.compile(r"[\W_]+")
_MARKUP = r"(?:[\s*_]|</?\w+>)*"
_KEYWORDS_HEADING = re.compile(
    rf"(?:{KEYWORDS_NAME}|\b(?:tags|descriptors|subjects)){_MARKUP}(?:[:：=—–]|--?){_MARKUP}\W?\Z",
    re.IGNORECASE | re.VERBOSE,
)
# The start of a line or a sentence, with or without a heading of a few words.
_OPENING = re.compile(r"(?:\A|(?<=[\n。])|(?<=[.!?] ))(?:\w[\w -]{0,30}[:：])?[^\w.\n]*\Z")
_CLOSING = re.compile(r"[^\w\n]*(?:\n|\Z)")
_LONGEST_HEADING = 60  # characters
# A short note such as "pump seal, drive belt" is rightly made of nothing but its keyphrases.
_LEAST_OTHER_LETTERS = 100


def gold_lists(document: Document, field: Field) -> list[Stretch]:
    """Return the stretches of the title or the text that list the document's keyphrases."""
    text: str = getattr(document, field)
    if not text or not document.keyphrases or document.keeps_keywords:
        return []
    gold = {letters for phrase in document.keyphrases if (letters := _letters(phrase))}
    stretches = [
        (start, end)
        for start, end, phrases in keyword_lists(text)
        if _holds_gold(_letters(text[start:end]), len(phrases), gold)
    ]
    return stretches + list(_rows_of_gold(text, gold))


def without_gold_lists(document: Document) -> Document:
    """Blank out the lists of the document's keyphrases. Without any, return it as it is."""
    in_title, in_text = gold_lists(document, "title"), gold_lists(document, "text")
    if not (in_title or in_text):
        return document
    title, text = blanked(document.title, in_title), blanked(document.text, in_text)
    return replace(document, title=title.rstrip(), text=text.rstrip())


def stripping_gold_lists(documents: Iterable[Document]) -> Iterator[Document]:
    """Yield the documents without their lists of gold, and say at the end how many had one."""
    stripped_ids = []
    for document in documents:
        stripped = without_gold_lists(document)
        if stripped is not document:
            stripped_ids.append(document.id)
        yield stripped
    report_stripped(stripped_ids)


def report_stripped(ids: list[str]) -> None:
    if ids:
        warn(
            f"Stripped the list of gold keyphrases from the text of {len(ids):,} of the documents, "
            f"such as {ids[0]!r}, as it gives the answer away. To leave such lists in, read the "
            f"documents with {option('embedded_keywords', 'keep')}."
        )


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())


def _holds_gold(listed: str, list_length: int, gold: Collection[str]) -> bool:
    """Whether half of the list, or half of the gold, is in the other."""
    shared = sum(phrase in listed for phrase in gold)
    return shared > 0 and 2 * shared >= min(list_length, len(gold))


def _rows_of_gold(text: str, gold: set[str]) -> Iterator[Stretch]:
    """Find lists of any layout and language, as gold phrases that follow each other."""
    letters = _letters(text)
    rows = list(_phrases_in_a_row(letters, gold))
    if not rows:
        return
    offsets = _offsets_of_letters(text)
    for first, stop, count in rows:
        start, end = offsets[first], offsets[stop - 1] + 1
        before = max(0, start - _LONGEST_HEADING)
        if heading := _KEYWORDS_HEADING.search(text, before, start):
            yield heading.start(), end
        elif (
            count == len(gold) > 1
            and len(letters) - (stop - first) >= _LEAST_OTHER_LETTERS
            and (opening := _OPENING.search(text, before, start))
            and _CLOSING.match(text, end)
        ):
            yield opening.start(), end


def _phrases_in_a_row(letters: str, gold: set[str]) -> Iterator[tuple[int, int, int]]:
    """Yield the start, stop and number of phrases of each row that has at least half the gold."""
    longest_first = sorted(gold, key=lambda phrase: (-len(phrase), phrase))
    starts = {start for phrase in gold for start in _occurrences(phrase, letters)}
    for start in sorted(starts):
        end, unused = start, longest_first.copy()
        while end in starts and (
            phrase := next((phrase for phrase in unused if letters.startswith(phrase, end)), None)
        ):
            unused.remove(phrase)
            end += len(phrase)
            if len(unused) == 1 and letters.startswith("and" + unused[0], end):
                end += len("and")
        if 2 * len(unused) <= len(gold):
            yield start, end, len(gold) - len(unused)


def _occurrences(phrase: str, letters: str) -> Iterator[int]:
    start = letters.find(phrase)
    while start >= 0:
        yield start
        start = letters.find(phrase, start + 1)


def _offsets_of_letters(text: str) -> list[int]:
    """For each character of `_letters(text)`, the offset in the text that it came from."""
    counts = {character: len(_letters(character)) for character in set(text)}
    return [offset for offset, character in enumerate(text) for _ in range(counts[character])]
