"""BibTeX entries, with their LaTeX decoded."""

import logging
import re
from collections.abc import Iterator

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import DuplicateBlockKeyBlock, Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from keyspan.errors import InputError
from keyspan.readers import records
from keyspan.readers.source import Fields, File, Reading

_LATEX = re.compile(r"[\\{}$~]|--|``|''")
# Exports leave these bare, where LaTeX would take them for a comment or a column.
_BARE = re.compile(r"(?<!\\)[%&#]")
_INDEX = re.compile(r"(?<!\\)[_^](?=\{\d+\}|\d+\$)")  # CO$_2$ is CO2
_DECODER = LatexNodes2Text()

# Both libraries would print what is reported here as an error of the record.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).addHandler(logging.NullHandler())


def read(file: File, fields: Fields) -> Reading:
    return records.documents(file, _records(file), fields)


def _records(file: File) -> Iterator[records.Placed]:
    text = file.text()
    blocks = parse_string(text).blocks
    if text.strip() and not any(isinstance(one, Entry | ParsingFailedBlock) for one in blocks):
        raise file.error("there is no BibTeX entry in it. Export it again as BibTeX.")
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        if isinstance(block, DuplicateBlockKeyBlock):  # a repeated key loses no text
            block = parse_string(block.raw or "").blocks[0]
        if isinstance(block, ParsingFailedBlock):
            yield place, InputError("the entry is broken. Check its braces, commas and fields.")
        elif isinstance(block, Entry):
            try:
                values = {field.key.lower(): _decode(str(field.value)) for field in block.fields}
                yield place, {"id": block.key, "title": "", "abstract": ""} | values
            except (RecursionError, IndexError, AttributeError):
                yield place, InputError("the entry's LaTeX cannot be decoded. Simplify it.")


def _decode(value: str) -> str:
    if _LATEX.search(value):
        value = _DECODER.latex_to_text(_BARE.sub(r"\\\g<0>", _INDEX.sub("", value)))
    return " ".join(value.split())
