"""Author keywords that stand inside the text, after "Keywords:" or "Index Terms—"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from keyspan.document import Document
from keyspan.readers.keyphrases import split_keyphrases

KEYWORDS_NAME = r"""(?:
      (?:(?:additional|author|authors'?)[ ])?
      (?:key[ -]?words?(?:\(s\)|[ ](?:and|&)[ ]phrases)?|key[ -]?(?:phrases|terms)|index[ ]terms)
    | mots?[ -]cl(?:[ée]s?|efs?) | (?:schlüssel|schlag|stich)w(?:örter|orte)
    | palabras[ ]claves? | palavras[ -]chaves? | parole[ ]chiave | (?:tref|sleutel)woorden
    | słowa[ ]kluczowe | ключевые[ ]слова | 关键[词字] | 關鍵[詞字] | キーワード
)"""
# Every heading holds one of these, which are much quicker to look for.
_HEADING_HINTS = (
    *("key", "index terms", "mot cl", "mot-cl", "mots cl", "mots-cl", "wörter", "worte", "clave"),
    *("chave", "chiave", "woorden", "kluczowe", "ключевые", "关键", "關鍵", "キーワード"),
)
_HEADING = re.compile(
    rf"""
      ^[ \t*_\#]*{KEYWORDS_NAME}[*_]*[ \t\xa0]*[:：][*_]*
    | ^[ \t*_\#]*(?-i:(?=[A-Z])){KEYWORDS_NAME}[*_]*
        (?: [ \t]*(?:[—–.]|--+|-(?=\s))[*_]*
          | (?=[ \t]*\r?$)
          | [ ](?=[^\n·]{{1,80}}·)
          | (?<=(?-i:KEYWORDS))
          | (?<=(?-i:Keywords))[ ](?=(?-i:[A-Z]))
        )
    | (?<=[.!?][ ])(?-i:(?=[A-ZК])){KEYWORDS_NAME}[ \xa0]?(?::|—|–|--)
    | (?<=。){KEYWORDS_NAME}[:：]
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SECTION = re.compile(
    r"\s*(?:(?:\d+|[IVX]+)\.?\s*$|(?:\d+|[IVX]+)\.\s|(?:\d\s+)?(?i:introduction|abstract)\b"
    r"|(?i:general terms|acm reference|categories and subject|pacs\b|msc\b|jel\b)|©)"
)
_SEPARATORS = ",;·•|，；、"
_TO_ASCII = str.maketrans("，；、", ",;,")
_LONGEST_LIST = 1000  # characters
_LONGEST_PHRASE = 10  # words


class KeywordList(NamedTuple):
    """Where a list starts and ends in its text, heading included, and its phrases."""

    start: int
    end: int
    phrases: tuple[str, ...]


def keyword_lists(text: str) -> Iterator[KeywordList]:
    """Yield each list that stands under a heading such as "Keywords:"."""
    lowered = text.lower()
    if not any(hint in lowered for hint in _HEADING_HINTS):
        return
    for heading in _HEADING.finditer(text):
        rest = text[heading.end() : heading.end() + _LONGEST_LIST]
        listed = _list_at_start(rest)
        in_column = not any(separator in listed for separator in _SEPARATORS)
        joined = re.sub(r"-\r?\n(?=[a-z])", "", listed).strip().rstrip(".。").translate(_TO_ASCII)
        phrases = split_keyphrases(joined.splitlines() if in_column else " ".join(joined.split()))
        phrases = tuple(phrase.removeprefix("and ") for phrase in phrases)
        if phrases and all(len(phrase.split()) <= _LONGEST_PHRASE for phrase in phrases):
            yield KeywordList(heading.start(), heading.end() + len(listed), phrases)


def take_out(document: Document, as_labels: bool) -> Document:
    """Blank out every list of keywords. With `as_labels`, the first gives the keyphrases."""
    in_title, in_text = list(keyword_lists(document.title)), list(keyword_lists(document.text))
    lists = in_title + in_text
    if not lists:
        return document
    return replace(
        document,
        title=blanked(document.title, [(start, end) for start, end, _ in in_title]),
        text=blanked(document.text, [(start, end) for start, end, _ in in_text]),
        keyphrases=lists[0].phrases if as_labels else document.keyphrases,
    )


def blanked(text: str, stretches: Iterable[tuple[int, int]]) -> str:
    """Replace stretches by a paragraph break and spaces, so that every offset still fits."""
    for start, end in stretches:
        text = text[:start] + "\n\n".ljust(end - start)[: end - start] + text[end:]
    return text


def _list_at_start(text: str) -> str:
    """The lines that make up the list, which no blank line need end."""
    end = len(text) - len(text.lstrip())
    lines = text[end:].splitlines(keepends=True)
    in_column = "\n" in text[:end] and not any(mark in "".join(lines[:1]) for mark in _SEPARATORS)
    previous = ""
    for line in lines:
        if not line.strip() or _SECTION.match(line):
            break
        if previous and not (_is_item(line) if in_column else _runs_on(previous, line)):
            break
        if stop := re.search(r"(?<![A-Z])(?<!\b\w)\.(?=\s+[A-Z0-9©]|\s*$)", line):
            return text[: end + stop.end()]
        end, previous = end + len(line), line
    return text[:end].rstrip()


def _is_item(line: str) -> bool:
    return len(line.split()) <= 6


def _runs_on(previous: str, line: str) -> bool:
    if previous.rstrip().endswith((*_SEPARATORS, "-")) or line.lstrip()[0].islower():
        return True
    pieces = re.split(f"[{_SEPARATORS}]", line)
    return len(previous) > 40 and all(len(piece.split()) <= 4 for piece in pieces)
