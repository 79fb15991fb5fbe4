"""CSL-JSON, as Zotero and pandoc write it."""

import html
import re

from keyspan.readers import json_records
from keyspan.readers.columns import Record
from keyspan.readers.exports import entries, keywords
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.records import as_text
from keyspan.readers.source import File, Reading

# CSL allows these tags in any text, and Crossref's abstracts carry JATS.
_INLINE = re.compile(r"</?(?:jats:)?(?:i|b|sub|sup|sc|italic|bold|span)(?: [^<>]{0,200})?>")
_BLOCK = re.compile(r"</?(?:jats:[\w-]+|p)(?: [^<>]{0,200})?>")
_FORMULA = re.compile(
    r"<(?:jats:)?(inline-formula|tex-math)\b.{0,20000}?</(?:jats:)?\1>", re.DOTALL
)
_TEX = re.compile(r"tex-math\b[^<>]*>(?:<!\[CDATA\[)?(.*?)(?:\]\]>)?</", re.DOTALL)
_TAG = re.compile(r"\s*<[^<>]*>\s*")


def read(file: File) -> Reading:
    return entries.documents(file, json_records.converted(file, _entry, envelope="items"))


def _entry(item: Record) -> Record:
    def text(name: str) -> str:
        marked_up = _FORMULA.sub(_printed, as_text(item.get(name), name))
        blocks = _BLOCK.split(_INLINE.sub("", marked_up))
        return "\n\n".join(filter(None, map(str.strip, blocks)))

    listed = split_keyphrases(item.get("keyword") or item.get("keywords") or ())
    terms = keywords.separate(listed)
    return {
        **item,
        **entries.entry(
            id=text("id"),
            title=entries.full_title(text("title"), text("subtitle")),
            abstract=text("abstract"),
            keywords=terms.keywords,
            index_terms=[*terms.index_terms, *split_keyphrases(item.get("categories") or ())],
            date=item.get("issued"),
            doi=text("DOI"),
            links=[text("URL")],
        ),
    }


def _printed(formula: re.Match[str]) -> str:
    """Return what a formula prints, from its TeX if it has any."""
    if (tex := _TEX.search(formula[0])) is None:
        return _TAG.sub("", formula[0])
    from keyspan.readers.exports import latex  # slow to import, and seldom needed

    return latex.decode_formula(html.unescape(tex[1]))
