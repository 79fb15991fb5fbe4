"""Which of a JATS article's keyword groups are its authors', and the text of their keywords."""

import re

from keyspan.readers.exports.xml_records import Element, first, texts
from keyspan.readers.keyphrases import split_keyphrases

# A group's type is free text. Publishers also name a scheme only in the group's title.
_AUTHORS_TYPE = re.compile(
    r"author|key.?word|kwd|free|uncontrolled|^(?:[a-z]{2}|default|general|original|simple|text)?$"
)
_SCHEME = re.compile(
    r"(?<![a-z])(?:jel|pacs|physh|msc|ams|mesh|ccs|ocis|udc|sdg|controlled|non.?author)(?![a-z])"
    r"|classification|subject|categor|codes|organism|taxonom|thesaurus|publisher|indexer"
)
_NOT_THE_TERM = re.compile(
    r"code|^id$|abbr|acronym|number|qualifier|subheading|significance|weight"
)
_CODE = re.compile(r"[A-Z]?[\d.]+[\w.+-]*")


def is_abbreviation_list(group: Element) -> bool:
    return "abbr" in _description(group)


def is_by_authors(group: Element) -> bool:
    return (
        _AUTHORS_TYPE.search(group.get("kwd-group-type", "").lower()) is not None
        and group.get("vocab", "uncontrolled").lower() == "uncontrolled"
        and not _SCHEME.search(_description(group))
    )


def terms_of(groups: list[Element]) -> list[str]:
    """Return the keywords of the groups, in whichever of the three ways they are tagged."""
    terms: list[str] = []
    for group in groups:
        for keyword in group.iter("kwd", "compound-kwd", "unstructured-kwd-group"):
            if keyword.tag == "compound-kwd":
                terms.append(_compound_term(keyword))
            elif keyword.tag == "kwd":
                terms += first(keyword, ".").split(";")
            else:
                terms += split_keyphrases(first(keyword, "."))
    return terms


def _description(group: Element) -> str:
    return " ".join([group.get("kwd-group-type", ""), *texts(group, "title | label")]).lower()


def _compound_term(keyword: Element) -> str:
    """Return the words of a compound keyword, without its code or abbreviation."""
    words = [
        text
        for part in keyword.findall("compound-kwd-part")
        if (text := first(part, "."))
        and not _NOT_THE_TERM.search(part.get("content-type", "").lower())
        and (part.get("content-type") or not _CODE.fullmatch(text))
    ]
    return " ".join(words) or first(keyword, "compound-kwd-part")
