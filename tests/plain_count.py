"""A slow count of a project's figures, word by word, which shares no code with the product."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

ROLES = {"Item": "item", "Part": "item", "Problem": "problem", "Solution": "action"}


class Term(NamedTuple):
    name: str
    type: str | None
    forms: tuple[str, ...]


def words_of(text):
    return re.findall(r"\w+|[^\w\s]", text.lower())


def mentions(words, terms):
    for term in terms:
        for form in map(str.split, term.forms):
            for start in range(len(words)):
                if words[start : start + len(form)] == form:
                    yield term, start, start + len(form)


def tags_of(text, terms):
    """Return the terms that count in a text, those that it denies, and the words in the first."""
    words = words_of(text)
    found = list(mentions(words, terms))
    stated, denied, covered = set(), set(), set()
    for term, start, stop in found:
        role = ROLES.get(term.type, term.type)
        is_hidden = role and any(
            ROLES.get(other.type, other.type) == role
            and first <= start
            and stop <= end
            and end - first > stop - start
            for other, first, end in found
        )
        if is_hidden:
            continue
        if words[max(start - 1, 0) : start] == ["no"] and role != "item":
            denied.add(term)
        else:
            stated.add(term)
            covered.update(range(start, stop))
    return stated, denied, covered


def totals(rows, keys_of, amount=None):
    """Count the rows, or sum a column, under each of their keys."""
    found = defaultdict(float) if amount else Counter()
    for row in rows:
        for key in set(keys_of(row)):
            found[key] += float(row[amount]) if amount else 1
    return {key: round(value, 6) for key, value in found.items()}
