"""The citation of a ThermoML file: title, abstract, keywords and DOI."""

from keyspan.document import Document
from keyspan.readers.exports.keywords import is_placeholder
from keyspan.readers.exports.xml_records import first, read_records, texts
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    citation = next(read_records(file, "Citation"))  # the measurements that follow can be large
    keywords = texts(citation, "sKeyword") + texts(citation, "Keyword")
    yield Document(
        " ".join(texts(citation, "sAbstract")),
        file.id,
        " ".join(texts(citation, "sTitle")),
        tuple(keyword for keyword in keywords if not is_placeholder(keyword)) or None,
        doi=first(citation, "sDOI"),
        fields={"year": first(citation, "yrPubYr")},
    )
