"""Tells a list of records, in a format that has no reader here, from prose, mail and logs."""

import re
from collections import Counter
from itertools import groupby

_MOST_LINES_ABOVE = 40  # the first record
# "TI  - ", "%T ", "Title: ", "{Title}: ", "Title-题名: ", "【题名】", or a label alone on its line.
_LABEL = re.compile(
    r"""(?P<code> [A-Z][A-Z\d] | [%.][A-Z] | =\d{3} ) (?:[\s:-]|$)
    | (?P<sign> \#[*@!tc] )
    | [{\[【<]? (?P<word> [^\W\d_]+ (?:\ [A-Za-z]+)? ) (?:\(s\)|-\w+)? (?:[}\]]?\s*[:：]|[】\]>]|$)
    """,
    re.VERBOSE,
)
_LABELS_OF_PART = {
    "title": "TI T1 %T .T #* =245 title articletitle documenttitle 题名 标题 篇名 titel titre",
    "authors": "AU A1 %A .A #@ =100 author authors 作者 autor auteur auteurs",
    "abstract": "AB N2 %X .W #! =520 abstract 摘要 résumé zusammenfassung",
    "source": (
        "SO JN JF PY YR %J %D .B #t #c =260 =264 source sourcetitle journal year publicationyear"
        " publicationtitle doi 来源 年"
    ),
}
_PARTS = {label: part for part, labels in _LABELS_OF_PART.items() for label in labels.split()}
# The plain text of Scopus and PubMed labels no title, but closes each record with such a line.
_LAST_LINE = re.compile(r"SOURCE: Scopus$|PMID: \d+(?: +\[[^\]]+\])?$")
_TWO_LETTER_TAG = re.compile(r"([A-Z][A-Z\d])(?: {1,2}-)?\s+\S")
_LEAST_SHARED_TAGS = 4


def looks_like_records(opening: str) -> bool:
    """Return whether the start of a text holds two or more records with labelled fields."""
    lines = [line.rstrip() for line in opening.splitlines()]
    signs = (_repeats_parts, _repeats_last_line, _repeats_tags, _repeats_title_and_abstract)
    return any(sign(lines) for sign in signs)


def _repeats_parts(lines: list[str]) -> bool:
    """Look for the labels of a bibliography. Mail, logs and minutes have other labels."""
    parts: Counter[str] = Counter()
    spelled_out: Counter[str] = Counter()
    for number, line in enumerate(filter(None, lines)):
        if number == _MOST_LINES_ABOVE and not parts["title"]:
            return False
        if match := _LABEL.match(line):
            word = (match["word"] or "").replace(" ", "").lower()
            if part := _PARTS.get(match["code"] or match["sign"] or word):
                parts[part] += 1
                spelled_out[part] += bool(word)
    repeated = {part for part, count in parts.items() if count > 1}
    # Two codes alone may be the initials of speakers.
    has_abstracts = spelled_out["title"] > 1 and spelled_out["abstract"] > 1
    return has_abstracts or ("title" in repeated and len(repeated) > 2)


def _repeats_last_line(lines: list[str]) -> bool:
    starts_as_export = bool(lines) and lines[0].startswith(("1. ", "Scopus"))
    return starts_as_export and sum(bool(_LAST_LINE.match(line)) for line in lines) > 1


def _repeats_tags(lines: list[str]) -> bool:
    """Look for two opening paragraphs whose lines start with the same tags, whatever they mean."""
    paragraphs = _paragraphs(lines)[:2]
    if len(paragraphs) < 2:
        return False
    first, second = map(_tags, paragraphs)
    shared = set(first) & set(second)
    # "P1", "P2" and "P3" number pumps or paragraphs.
    initials = {tag[0] for tag in shared}
    return len(shared) >= _LEAST_SHARED_TAGS and len(initials) > 2 and first[0] == second[0]


def _repeats_title_and_abstract(lines: list[str]) -> bool:
    """Look for paragraphs that each have a TI and an AB line once, as speakers' turns do not."""
    paragraphs = _paragraphs(lines)[:2]
    tags = [[line[:2] for line in paragraph if _LABEL.match(line)] for paragraph in paragraphs]
    return len(tags) == 2 and all(
        record.count("TI") + record.count("T1") == record.count("AB") == 1 for record in tags
    )


def _paragraphs(lines: list[str]) -> list[list[str]]:
    return [list(paragraph) for is_filled, paragraph in groupby(lines, bool) if is_filled]


def _tags(paragraph: list[str]) -> list[str]:
    return [match[1] for match in map(_TWO_LETTER_TAG.match, paragraph) if match]
