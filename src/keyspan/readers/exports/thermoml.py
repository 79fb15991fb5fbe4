"""The citation of a ThermoML file: title, abstract, keywords and DOI."""

from keyspan.document import Document
from keyspan.readers.exports.xml_records import first, read_records, texts
from keyspan.readers.source import File, Reading


def read(file: File) -> Reading:
    citation = next(read_records(file, "Citation"))  # the measurements that follow can be large
    yield Document(
        " ".join(texts(citation, "sAbstract")),
        file.id,
        " ".join(texts(citation, "sTitle")),
        (*texts(citation, "sKeyword"), *texts(citation, "Keyword")) or None,
        doi=first(citation, "sDOI"),
        fields={"year": first(citation, "yrPubYr")},
    )
