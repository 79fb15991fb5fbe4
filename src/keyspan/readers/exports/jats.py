"""JATS articles, as PubMed Central and publishers give them: the abstract and the body."""

import re
from itertools import chain, islice

from keyspan.errors import InputError
from keyspan.readers.exports import entries, formulas, jats_keywords
from keyspan.readers.exports.xml_records import (
    Element,
    first,
    place_of,
    raw_text,
    read_records,
)
from keyspan.readers.records import Placed
from keyspan.readers.source import File, Reading

_BLOCKS = {"p", "title", "sec", "list-item", "def-item", "caption", "disp-quote"}
_UNREAD = {
    "table",
    "disp-formula",
    "label",
    "object-id",
    "fn",
    "ref-list",
    "code",
    "kwd-group",
    "permissions",
    "alt-text",
}
_CITATION = "\ufdd0"  # a code that Unicode keeps for the use of programs
# What is left of "(Doe 2001; Roe 2002)" or "[3, 4]" once the citations are gone.
_CITATIONS = re.compile(r"\s?[(\[]\ufdd0[\ufdd0\s,;–-]*+[)\]]|\ufdd0(?:[\s,;–-]*+\ufdd0)*+")
# What an abstract's type or title says if it is not the article's own summary.
_PICTURE = re.compile(r"graphic|video|visual|\btoc\b")
_SIDE_ABSTRACT = re.compile(
    r"teaser|highlight|key.?(?:point|message)|short|precis|plain|\blay\b|editor|executive|digest"
    r"|author.summary|^summary|synopsis|significance|web"
)
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(file: File) -> Reading:
    articles = map(_placed, read_records(file, "article"))
    start = list(islice(articles, 2))
    if len(start) == 1 and isinstance(only := start[0][1], dict) and not only["id"]:
        only["id"] = file.id
    return entries.documents(file, chain(start, articles))


def _placed(article: Element) -> Placed:
    meta = article.find("front/article-meta")
    if meta is None:
        return place_of(article), InputError(
            "the article has no <article-meta>, so it is not JATS. Convert it to text."
        )
    for citation in article.xpath(".//xref[@ref-type='bibr']"):
        citation.clear(keep_tail=True)
        citation.text = _CITATION
    for mark in article.xpath(".//xref[@ref-type='fn' or @ref-type='author-notes']"):
        mark.clear(keep_tail=True)
    formulas.replace_by_text(article)
    return place_of(article), _entry(article, meta)


def _entry(article: Element, meta: Element) -> dict[str, object]:
    language = _main_language(article, meta)
    groups = meta.xpath("kwd-group | abstract/kwd-group")
    groups = [group for group in groups if not jats_keywords.is_abbreviation_list(group)]
    by_authors = [group for group in groups if jats_keywords.is_by_authors(group)]
    translated = [group for group in by_authors if not _is_in(language, group)]
    titles = meta.xpath("title-group/article-title")[:1] + meta.xpath("title-group/subtitle")
    title, *subtitles = [_prose([part]) for part in titles] or [""]
    entry = entries.entry(
        id="",
        title=entries.full_title(title, *subtitles),
        abstract=_abstract(meta, language),
        keywords=jats_keywords.terms_of([group for group in by_authors if group not in translated]),
        index_terms=jats_keywords.terms_of([group for group in groups if group not in by_authors]),
        date=first(meta, "pub-date/year"),
        doi=first(meta, "article-id[@pub-id-type='doi']"),
    )
    return entry | {
        "translated_keywords": tuple(jats_keywords.terms_of(translated)),
        "body": _prose(article.xpath("body")),
    }


def _main_language(article: Element, meta: Element) -> str:
    """Return the language that the title, the article or its abstracts state, or JATS's default."""
    parts = [*meta.xpath("title-group/article-title")[:1], article]
    if all(map(_language, abstracts := meta.xpath("abstract"))):
        parts += abstracts
    return next(filter(None, map(_language, parts)), "en")


def _language(element: Element) -> str:
    """Return "en" for "en-GB", and "" if the element states no language."""
    return str(element.get(_LANGUAGE, "")).lower().replace("_", "-").partition("-")[0]


def _is_in(language: str, element: Element) -> bool:
    return _language(element) in ("", language)


def _abstract(meta: Element, language: str) -> str:
    """Return the main abstract, or failing that another one that is not a picture's caption."""

    def description(abstract: Element) -> str:
        return f"{abstract.get('abstract-type', '')} {first(abstract, 'title')}".lower()

    def rank(abstract: Element) -> tuple[bool, bool, bool]:
        is_side_abstract = _SIDE_ABSTRACT.search(description(abstract)) is not None
        return not _is_in(language, abstract), is_side_abstract, "abstract-type" in abstract.attrib

    abstracts = [part for part in meta.xpath("abstract") if not _PICTURE.search(description(part))]
    prose = (_prose([abstract]) for abstract in sorted(abstracts, key=rank))
    return re.sub(r"(?i)^abstract[.:]?\n\n", "", next(filter(None, prose), ""))


def _prose(parts: list[Element]) -> str:
    blocks = "\0".join(raw_text(part, _BLOCKS, _UNREAD) for part in parts).split("\0")
    lines = (" ".join(_CITATIONS.sub("", block).split()) for block in blocks)
    return "\n\n".join(filter(None, lines))
