"""EndNote's XML, which Zotero and Mendeley write too."""

from keyspan.readers.exports import entries, keywords
from keyspan.readers.exports.xml_records import (
    Element,
    first,
    place_of,
    raw_text,
    read_records,
    texts,
)
from keyspan.readers.keyphrases import split_listed
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    records = read_records(file, "record")
    return entries.documents(file, ((place_of(record), _entry(record)) for record in records))


def _entry(record: Element) -> dict[str, object]:
    listed = split_listed(map(raw_text, record.xpath("keywords/keyword")), commas=False)
    database = texts(record, "remote-database-name | remote-database-provider | accession-num")
    terms = keywords.separate(listed, " ".join(database))
    return entries.entry(
        id=first(record, "rec-number"),
        title=first(record, "titles/title"),
        abstract=first(record, "abstract"),
        keywords=terms.keywords,
        index_terms=terms.index_terms,
        date=first(record, "dates/year", "dates/pub-dates/date"),
        doi=first(record, "electronic-resource-num"),
        links=texts(record, "urls//url"),
    )
