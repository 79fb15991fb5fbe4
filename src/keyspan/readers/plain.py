"""A text file is one document."""

from keyspan.document import Document
from keyspan.readers.source import Fields, File, Reading


def read(file: File, fields: Fields) -> Reading:
    yield Document(file.text(), file.id)
