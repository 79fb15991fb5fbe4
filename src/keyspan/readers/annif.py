"""Annif's vocabularies in TSV, and its corpora."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from keyspan.document import Document
from keyspan.errors import InputError
from keyspan.readers.entry import Entry
from keyspan.readers.keyphrases import URI, subjects_of
from keyspan.readers.source import File, Reading

_VOCABULARY_LINE = re.compile(rf'"?<?{URI}>?"? *\t')
_QUOTED = re.compile('"(?:[^"]|"")*"')
CORPUS_LINE = rf"[^\t\r\n]*+\t(?:<?{URI}>? *)++(?:[\r\n]|\Z)"


def is_vocabulary(file: File) -> bool:
    return bool(_VOCABULARY_LINE.match(file.opening()))


def vocabulary(file: File) -> Iterator[Entry]:
    """Annif keeps a removed concept as a URI without a label. A spreadsheet adds quotes."""
    for number, line in enumerate(file.lines(), 1):
        uri, label, *_ = (_unquoted(cell.strip()) for cell in f"{line}\t".split("\t"))
        if (uri or label) and not subjects_of(uri):
            raise file.error("this starts with no URI. Give a URI and a label.", f"line {number}")
        if label := " ".join(label.split()):
            yield Entry(label, (label,), uri=uri.strip("<>"))


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def read(file: File) -> Reading:
    """A corpus of short texts: on each line a text, a tab, and URIs."""
    for number, line in enumerate(file.lines(), 1):
        text, tab, uris = line.rstrip("\r\n").partition("\t")
        if tab and (subjects_of(uris) or not uris.strip()):
            yield Document(text, file.row_id(number), subjects=subjects_of(uris) or ())
        elif line.strip():
            yield file.error("this is no text, tab and URIs. Mend the line.", f"line {number}")


def with_subjects(document: Document, labels: File) -> Document:
    """From the file beside a text: a URI, a tab and a label on each line, or Annif's JSON."""
    if labels.ending == ".json":
        try:
            return replace(document, subjects=subjects_of(json.loads(labels.text())["subjects"]))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{labels.name}: it has no list of subjects. Mend it.") from error
    rows = [line.split("\t") for line in labels.text().splitlines() if line.strip()]
    names = tuple(row[1].strip() for row in rows if len(row) > 1)
    return replace(
        document, keyphrases=names or None, subjects=subjects_of([row[0] for row in rows])
    )


def holds_subjects(labels: File) -> bool:
    with labels.open() as stream:
        opening = stream.read(4096).decode("utf-8-sig", "replace").lstrip()
    if labels.ending == ".json":
        return opening.startswith("{") and '"subjects"' in opening and '"text"' not in opening
    return bool(re.match(rf"<?{URI}>?(?:[\t\r\n]|\Z)", opening))
