"""JATS articles, as PubMed Central and publishers give them: the abstract and the body."""

import re
from itertools import chain, islice

from keyspan.errors import InputError
from keyspan.readers.exports import entries
from keyspan.readers.exports.xml_records import (
    Element,
    first,
    place_of,
    raw_text,
    read_records,
    texts,
)
from keyspan.readers.records import Placed
from keyspan.readers.source import File, Reading

_BLOCKS = {"p", "title", "sec", "list-item", "def-item", "caption", "disp-quote"}
_UNREAD = {
    "table",
    "tex-math",
    "disp-formula",
    "label",
    "object-id",
    "fn",
    "ref-list",
    "code",
    "annotation",
    "permissions",
    "alt-text",
}
_CITATION = "\ufdd0"  # a code that Unicode keeps for the use of programs
# What is left of "(Doe 2001; Roe 2002)" or "[3, 4]" once the citations are gone.
_CITATIONS = re.compile(r"\s?[(\[]\ufdd0[\ufdd0\s,;–-]*+[)\]]|\ufdd0(?:[\s,;–-]*+\ufdd0)*+")
_KEYWORD_KIND = "translate(@kwd-group-type, 'ABEHMRS', 'abehmrs')"
_NOT_BY_AUTHORS = " or ".join(
    f"contains({_KEYWORD_KIND}, '{kind}')" for kind in ("mesh", "organism", "abbr")
)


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
    abstracts = meta.xpath("abstract[not(@abstract-type)]") or meta.xpath("abstract")
    entry = entries.entry(
        id="",
        title=_prose(meta.xpath("title-group/article-title")),
        abstract=_prose(abstracts[:1]),
        keywords=texts(meta, f"kwd-group[not({_NOT_BY_AUTHORS})]//kwd"),
        index_terms=texts(meta, f"kwd-group[contains({_KEYWORD_KIND}, 'mesh')]//kwd"),
        date=first(meta, "pub-date/year"),
        doi=first(meta, "article-id[@pub-id-type='doi']"),
    )
    return place_of(article), entry | {"body": _prose(article.xpath("body"))}


def _prose(parts: list[Element]) -> str:
    blocks = "\0".join(raw_text(part, _BLOCKS, _UNREAD) for part in parts).split("\0")
    lines = (" ".join(_CITATIONS.sub("", block).split()) for block in blocks)
    return "\n\n".join(filter(None, lines))
