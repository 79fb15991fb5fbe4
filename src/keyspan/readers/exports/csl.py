"""CSL-JSON, as Zotero and pandoc write it."""

import re

from keyspan.readers import json_records
from keyspan.readers.columns import Record
from keyspan.readers.exports import entries
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.records import as_text
from keyspan.readers.source import File, Reading

# CSL allows these tags in any text, and Crossref's abstracts carry JATS.
_INLINE = re.compile(r"</?(?:jats:)?(?:i|b|sub|sup|sc|italic|bold|span)(?: [^<>]{0,200})?>")
_BLOCK = re.compile(r"</?(?:jats:[\w-]+|p)(?: [^<>]{0,200})?>")


def read(file: File) -> Reading:
    return entries.documents(file, json_records.converted(file, _entry, envelope="items"))


def _entry(item: Record) -> Record:
    def text(name: str) -> str:
        blocks = _BLOCK.split(_INLINE.sub("", as_text(item.get(name), name)))
        return "\n\n".join(filter(None, map(str.strip, blocks)))

    return {
        **item,
        **entries.entry(
            id=text("id"),
            title=text("title"),
            abstract=text("abstract"),
            keywords=split_keyphrases(item.get("keyword") or item.get("keywords") or ()),
            index_terms=split_keyphrases(item.get("categories") or ()),
            date=item.get("issued"),
            doi=text("DOI"),
        ),
    }
