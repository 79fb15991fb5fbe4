"""The formats that are read, and which of them a file is in."""

import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from keyspan.errors import InputError, option
from keyspan.readers import annif, plain, record_lists, text_tables
from keyspan.readers.options import Fields
from keyspan.readers.source import File, Reading


class Format(NamedTuple):
    title: str
    module: str
    endings: str = ""
    opening: str = ""  # a pattern for the start of the file
    record: str = ""  # a pattern for the start of a record, which other lines may precede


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
        "BibTeX",
        "exports.bibtex",
        ".bib",
        opening=r"(?:%[^\r\n]*+\s++)*+@(?i:string|preamble|comment)\s*[{(]",
        record=r"[ \t]*+@[A-Za-z]+\s*[{(][^\r\n,]*+,\s*[\w-]+\s*=",
    ),
    "medline": Format(
        "PubMed",
        "exports.medline",
        ".nbib",
        opening=r"PMID- ?\d",
        record=rf"PMID- ?\d{_NEXT_LINE}[A-Z][A-Z ]{{3}}- ",
    ),
    "ris": Format(
        "RIS",
        "exports.ris",
        ".ris",
        opening=r"[A-Z][A-Z\d]  - .*?[\r\n]TY  - ",
        record=rf"TY  ?- +\w{_NEXT_LINE}[A-Z][A-Z\d]  ?-",
    ),
    "wos": Format(
        "Web of Science",
        "exports.wos",
        ".ciw .isi",
        opening=r"PT [A-Z][ \r\n]+[A-Z][A-Z\d] |PT\t(?:[A-Z][A-Z\d]\t){3}",
        record=rf"FN {_NEXT_LINE}VR \d|PT [A-Z] *[\r\n]+(?:AU|TI) ",
    ),
    "endnote": Format("EndNote", "exports.endnote", ".enw", record=rf"%0 {_NEXT_LINE}%\S "),
    "refworks": Format(
        "RefWorks",
        "exports.refworks",
        record=rf"RT [^\W\d]{_NEXT_LINE}(?:(?:[A-Z][A-Z\d]|vo)\b{_NEXT_LINE}){{0,200}}?(?:T1|A1) ",
    ),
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
BY_ENDING = {ending: name for name, format in FORMATS.items() for ending in format.endings.split()}
# What --input-format takes: names, and endings without their dot.
CHOICES = {ending[1:]: name for ending, name in BY_ENDING.items()} | {
    name: name for name in FORMATS
}
CHOICES |= {"xml": "xml"}
_EXPORTS = {name: format for name, format in FORMATS.items() if format.opening or format.record}
# Documents may quote a record, so only their ending counts.
_DOCUMENT_FORMATS = ("pdf", "docx", "markdown", "html", "parquet")
_JSON_RECORDS = re.compile(r'\[\s*\{\s*"[^"]*"\s*:|\{\s*"[^\r\n]*\}\s*[\r\n]\{\s*"')
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def is_foreign(file: File) -> bool:
    """Whether it is of a type that is not read at all, such as a photo."""
    known = file.ending in (*BY_ENDING, ".xml") or not (file.ending or file.in_folder)
    return not (known or file.options.format)


def format_of(file: File) -> str:
    """Return the name of a file's format: the one given, or else by its content and its ending."""
    given = CHOICES.get(file.options.format or "")
    if given and given != "xml":
        return given
    if is_foreign(file):
        raise file.error(
            f"this type of file is not read. Name its format with {option('input_format')}, or "
            "save it as .docx, .pdf or .csv."
        )
    named = given or BY_ENDING.get(file.ending, "xml" if file.ending else "text")
    if named in _DOCUMENT_FORMATS or file.ending == ".abstr":
        return named
    if binary := _binary_format(file, named):
        return binary
    if named == "xlsx":
        # Databases also give the ending .xls to text, for Excel to open it.
        with suppress(InputError):
            return _text_format(file, named)
        return named
    return _text_format(file, named)


def reader_of(file: File) -> Callable[[File], Reading]:
    format = FORMATS[format_of(file)]
    file.notes["format"] = [format.title]
    return import_module(f"keyspan.readers.{format.module}").read


def _binary_format(file: File, named: str) -> str | None:
    with file.open() as stream:
        start = stream.read(1000)
        if start.lstrip().startswith(b"%PDF-"):
            return "pdf"
        if named == "xlsx" and start.startswith((b"PK", _OLD_OFFICE)):
            return named
        if start.startswith(b"PK\3\4"):
            with suppress(zipfile.BadZipFile), zipfile.ZipFile(stream) as archive:
                return "xlsx" if "xl/workbook.xml" in archive.namelist() else None
    return "xlsx" if start.startswith(_OLD_OFFICE) else None


def _text_format(file: File, named: str) -> str:
    """Return the format of a file of text, whose ending says that it is `named`."""
    opening = file.opening()
    if file.ending == ".tsv" and re.match(annif.CORPUS_LINE, opening):
        return "annif"
    if export := _export_format(opening, anywhere=named in _EXPORTS):
        return export
    if named == "csv" or (named == "json" and opening.startswith(("{", "["))):
        return named
    if named == "text" and _is_corpus_text(file):
        return named
    if _JSON_RECORDS.match(opening) or (
        not file.ending and re.match(_FIRST_OBJECT + r'\s*"', opening)
    ):
        return "json"
    if named == "text" and _has_table_options(file):
        return "csv"
    table_verdict = text_tables.judge(opening, file.options.fields)
    if table_verdict == "table":
        return "csv"
    if record_lists.looks_like_records(opening) and not opening.startswith("<?xml"):
        if export := _export_format(opening, anywhere=True):
            return export
        raise file.error(
            "it looks like a list of records, in a format that keyspan does not read. Export them "
            f"as RIS, BibTeX or CSV, or give {option('input_format', 'text')} to read the file as "
            "one document."
        )
    is_xml = opening.startswith("<?xml") and not re.match(_xml("html"), opening, re.DOTALL)
    if named == "xml" or (is_xml and named != "jats"):
        raise file.error(
            "this XML is in a format that keyspan does not read: it is not PubMed's, JATS, "
            f"EndNote's or ThermoML. If it wraps one of them, name that with "
            f"{option('input_format')}; or convert it to CSV."
        )
    if named == "text" and table_verdict == "unsure":
        raise file.error(
            f"it looks like a table. Give {option('input_format', 'csv')} to read each row as a "
            f"document, or {option('input_format', 'text')} to read the file as one."
        )
    return named


def _export_format(opening: str, anywhere: bool) -> str | None:
    """Return the export whose first record comes soonest: after a short preface, or `anywhere`."""
    starts: dict[str, int] = {}
    above = r"(?:[^\r\n]*+[\r\n]++)*?" if anywhere else _PREFACE
    for name, format in _EXPORTS.items():
        if format.opening and re.match(format.opening, opening, re.DOTALL):
            return name
        if format.record and (match := re.match(f"{above}(?={format.record})", opening)):
            starts[name] = match.end()
    return min(starts, key=starts.__getitem__, default=None)


def _is_corpus_text(file: File) -> bool:
    """Return whether a file of labels goes with the text, as in the published corpora."""
    return any(path.is_file() for path in plain.companions(file.path))


def _has_table_options(file: File) -> bool:
    names_columns = not file.ending and file.options.fields != Fields()
    return names_columns or file.options.header_row is not None
