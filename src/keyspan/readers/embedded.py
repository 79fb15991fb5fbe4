"""Author keywords that stand inside the text, after "Keywords:" or "Index Terms—"."""

import re
from dataclasses import replace

from keyspan.document import Document
from keyspan.errors import warn
from keyspan.readers.keyphrases import split_keyphrases

_NAME = r"""
    (?:(?:additional|author|authors'?)[ ])?
    (?:key[ -]?words?(?:[ ](?:and|&)[ ]phrases)?|key[ -]?phrases|index[ ]terms)
"""
_HEADING = re.compile(
    rf"""
      ^[ \t*_]*{_NAME}[*_]*[ \t]*:[*_]*
    | ^[ \t*_]*(?-i:(?=[A-Z])){_NAME}[*_]*
        (?: [ \t]*(?:[—–.]|--+|-(?=\s))[*_]*
          | (?=[ \t]*\r?$)
          | [ ](?=[^\n·]{{1,80}}·)
          | (?<=(?-i:KEYWORDS))
          | (?<=(?-i:Keywords))[ ](?=(?-i:[A-Z]))
        )
    | (?<=[.!?][ ])(?-i:(?=[A-Z])){_NAME}[ ]?(?::|—|–|--)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_SECTION = re.compile(
    r"\s*(?:(?:\d+|[IVX]+)\.?\s*$|(?:\d+|[IVX]+)\.\s|(?:\d\s+)?(?i:introduction|abstract)\b"
    r"|(?i:general terms|acm reference|categories and subject|pacs\b|msc\b|jel\b)|©)"
)
_SEPARATORS = ",;·•|"
_LONGEST_LIST = 1000  # characters
_LONGEST_PHRASE = 10  # words


def find(text: str) -> tuple[int, int, tuple[str, ...]] | None:
    """Where the first list of keywords starts and ends, heading included, and its phrases."""
    lowered = text.lower()
    if "key" not in lowered and "index terms" not in lowered:
        return None
    for heading in _HEADING.finditer(text):
        rest = text[heading.end() : heading.end() + _LONGEST_LIST]
        listed = _list_at_start(rest)
        in_column = not any(separator in listed for separator in _SEPARATORS)
        joined = re.sub(r"-\r?\n(?=[a-z])", "", listed).strip().removesuffix(".")
        phrases = split_keyphrases(joined.splitlines() if in_column else " ".join(joined.split()))
        phrases = tuple(phrase.removeprefix("and ") for phrase in phrases)
        if phrases and all(len(phrase.split()) <= _LONGEST_PHRASE for phrase in phrases):
            return heading.start(), heading.end() + len(listed), phrases
    return None


def take_out(document: Document, as_labels: bool) -> Document:
    """Blank out the list, so that every offset still fits the text as it was."""
    found = find(document.text)
    if found is None:
        return document
    start, end, phrases = found
    text = document.text[:start] + "\n\n".ljust(end - start) + document.text[end:]
    return replace(document, text=text, keyphrases=phrases if as_labels else document.keyphrases)


class Leaks:
    """Notices documents whose gold stands in their text as a list."""

    def __init__(self) -> None:
        self._ids: list[str] = []

    def check(self, document: Document) -> None:
        if document.keyphrases and (found := find(document.text)):
            gold = {phrase.casefold() for phrase in document.keyphrases}
            shared = sum(phrase.casefold() in gold for phrase in found[2])
            if 2 * shared >= min(len(found[2]), len(gold)):
                self._ids.append(document.id)

    def report(self) -> None:
        if self._ids:
            warn(
                f"The gold keyphrases are listed in the text of {len(self._ids):,} of the "
                f"documents, such as {self._ids[0]!r}, which inflates scores. "
                "Give --embedded-keywords strip."
            )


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
