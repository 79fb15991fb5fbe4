"""The formats that are read, and which of them a file is in."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from keyspan.errors import option
from keyspan.readers import annif
from keyspan.readers.options import Fields
from keyspan.readers.source import File, Reading


class Format(NamedTuple):
    title: str
    module: str
    endings: str = ""
    opening: str = ""  # a pattern for the start of a file whose ending does not tell


def _xml(root: str) -> str:
    return rf"(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+<(?:\w+:)?{root}"


# Some databases put a few lines about themselves before the first record.
_PREFACE = r"(?:[^\r\n]{0,200}+[\r\n]++){0,8}?"
_NEXT_LINE = r"[^\r\n]*+[\r\n]++"
_FIRST_OBJECT = r"[\[\s]*\{"
FORMATS = {
    "text": Format("text", "plain", ".txt .text .abstr"),
    "pdf": Format("PDF", "pdf", ".pdf"),
    "docx": Format("Word", "word", ".docx"),
    "markdown": Format("Markdown", "markdown", ".md .markdown"),
    "html": Format("HTML", "html", ".html .htm .xhtml"),
    "csv": Format("CSV", "delimited", ".csv .tsv"),
    "xlsx": Format("workbook", "workbook", ".xlsx .xlsm .xls .ods"),
    "parquet": Format("Parquet", "parquet", ".parquet"),
    "json": Format("JSON", "json_records", ".jsonl .ndjson .json"),
    "annif": Format("Annif corpus", "annif"),
    "bibtex": Format(
        "BibTeX", "exports.bibtex", ".bib", _PREFACE + r"@[A-Za-z]+\s*\{[^\s,]*,\s*[\w-]+\s*="
    ),
    "medline": Format("PubMed", "exports.medline", ".nbib", r"PMID- ?\d"),
    "ris": Format(
        "RIS",
        "exports.ris",
        ".ris",
        rf"{_PREFACE}TY  ?- \w{_NEXT_LINE}[A-Z][A-Z\d]  ?-|[A-Z][A-Z\d]  - .*?[\r\n]TY  - ",
    ),
    "wos": Format(
        "Web of Science",
        "exports.wos",
        ".ciw .isi",
        rf"FN {_NEXT_LINE}VR \d|PT [A-Z][ \r\n]+[A-Z][A-Z\d] |PT\t(?:[A-Z][A-Z\d]\t){{3}}",
    ),
    "endnote": Format("EndNote", "exports.endnote", ".enw", rf"%0 {_NEXT_LINE}%\S "),
    "pubmed-xml": Format("PubMed XML", "exports.pubmed_xml", "", _xml(r"Pubmed\w*Article")),
    "jats": Format("JATS", "exports.jats", ".nxml", _xml(r"(?:pmc-articleset|article)[\s>]")),
    "endnote-xml": Format("EndNote XML", "exports.endnote_xml", "", _xml(r"(?:xml>\s*<)?records")),
    "thermoml": Format("ThermoML", "exports.thermoml", "", _xml("DataReport")),
    "csl-json": Format(
        "CSL-JSON",
        "exports.csl",
        "",
        _FIRST_OBJECT + r'(?=.*?"type"\s*:).*?"(?:date-parts|container-title|citation-key)"\s*:',
    ),
    "openalex": Format(
        "OpenAlex",
        "exports.openalex",
        "",
        _FIRST_OBJECT + r'.*?"(?:id"\s*:\s*"https:\\?/\\?/openalex|abstract_inverted_index")',
    ),
}
BY_ENDING = {ending: name for name, one in FORMATS.items() for ending in one.endings.split()}
# What --input-format takes: names, and endings without their dot.
CHOICES = {ending[1:]: name for ending, name in BY_ENDING.items()} | {one: one for one in FORMATS}
CHOICES |= {"xml": "xml"}
_OPEN_ENDINGS = (".txt", ".text", ".xml", ".json", ".jsonl", ".ndjson", "")


def is_foreign(file: File) -> bool:
    """Whether it is of a type that is not read at all, such as a photo."""
    known = file.ending in (*BY_ENDING, ".xml") or not (file.ending or file.in_folder)
    return not (known or file.options.format)


def format_of(file: File) -> str:
    given = CHOICES.get(file.options.format or "")
    if given and given != "xml":
        return given
    if is_foreign(file):
        raise file.error(
            f"this type of file is not read. Name its format with {option('input_format')}, or "
            "save it as .docx, .pdf or .csv."
        )
    if file.ending == ".tsv" and re.match(annif.CORPUS_LINE, file.opening()):
        return "annif"
    if not given and file.ending not in _OPEN_ENDINGS:
        return BY_ENDING[file.ending]
    if not file.ending and _is_pdf(file):
        return "pdf"
    opening = file.opening()
    for name, one in FORMATS.items():
        if one.opening and re.match(one.opening, opening, re.DOTALL):
            return name
    if given or file.ending == ".xml":
        raise file.error(
            "this XML is not PubMed's, JATS, EndNote's or ThermoML. If it wraps one of them, "
            f"name that with {option('input_format')}; or convert it to CSV."
        )
    if BY_ENDING.get(file.ending) == "json" or (
        not file.ending and re.match(_FIRST_OBJECT + r'\s*"', opening)
    ):
        return "json"
    is_table = not file.ending and file.options.fields != Fields()
    return "csv" if is_table or file.options.header_row is not None else "text"


def reader_of(file: File) -> Callable[[File], Reading]:
    one = FORMATS[format_of(file)]
    file.notes["format"] = [one.title]
    return import_module(f"keyspan.readers.{one.module}").read


def _is_pdf(file: File) -> bool:
    with file.open() as stream:
        return stream.read(1000).lstrip().startswith(b"%PDF-")
