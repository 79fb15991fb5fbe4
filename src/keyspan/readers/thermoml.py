"""The citation of a ThermoML file: title, abstract, keywords and DOI."""

from lxml.etree import XMLParser, XMLSyntaxError

from keyspan.document import Document
from keyspan.readers.keyphrases import split_keyphrases
from keyspan.readers.source import MOST_AT_ONCE, Fields, File, Reading

_CHUNK = 1 << 16
_MOST_DEPTH = 100


def read(file: File, fields: Fields) -> Reading:
    citation = _Citation(file)
    parser = XMLParser(target=citation, resolve_entities=False)
    text = file.text(MOST_AT_ONCE)
    if "<!ENTITY" in text:
        raise file.error("it declares XML entities, which are not read. Remove them.")
    try:
        for start in range(0, len(text), _CHUNK):
            parser.feed(text[start : start + _CHUNK])
            if citation.is_complete:  # the measurements that follow can be large
                break
        else:
            parser.close()
    except XMLSyntaxError as error:
        raise file.error(f"broken XML ({error}). Mend it, or download it again.") from error
    keywords = citation.values("sKeyword") + citation.values("Keyword")
    yield Document(
        " ".join(citation.values("sAbstract")),
        file.id,
        " ".join(citation.values("sTitle")),
        split_keyphrases(keywords) or None,
        doi="".join(citation.values("sDOI")[:1]),
        fields={"year": "".join(citation.values("yrPubYr")[:1])},
    )


class _Citation:
    """Collects the text of each child of DataReport/Citation as the parser meets it."""

    def __init__(self, file: File) -> None:
        self.is_complete = False
        self._file = file
        self._path: list[str] = []
        self._children: list[tuple[str, list[str]]] = []

    def values(self, name: str) -> list[str]:
        return [" ".join("".join(text).split()) for tag, text in self._children if tag == name]

    def start(self, tag: str, attributes: object) -> None:
        self._path.append(tag.rpartition("}")[2])
        if self._path[0] != "DataReport":
            raise self._file.error("of XML files only ThermoML is read. Convert it to text or CSV.")
        if len(self._path) > _MOST_DEPTH:
            raise self._file.error(f"tags nest past the limit of {_MOST_DEPTH}. Flatten them.")
        if self._path[1:-1] == ["Citation"]:
            self._children.append((self._path[-1], []))

    def data(self, text: str) -> None:
        if len(self._path) > 2 and self._path[1] == "Citation":
            self._children[-1][1].append(text)

    def end(self, tag: str) -> None:
        self.is_complete |= self._path[1:] == ["Citation"]
        self._path.pop()

    def close(self) -> None:
        pass
