"""Each file to the reader of its format, and what becomes of those that cannot be read."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from keyspan.document import Document
from keyspan.errors import InputError, warn
from keyspan.readers import plain
from keyspan.readers.paths import list_files, named_errors
from keyspan.readers.source import Fields, File, Reading, check_length

_ENDINGS = {
    "plain": ".txt .text .abstr",
    "pdf": ".pdf",
    "word": ".docx",
    "markdown": ".md .markdown",
    "html": ".html .htm .xhtml",
    "delimited": ".csv .tsv",
    "workbook": ".xlsx .xlsm .xls .ods",
    "parquet": ".parquet",
    "json_records": ".jsonl .ndjson .json",
    "bibtex": ".bib",
    "ris": ".ris",
    "thermoml": ".xml",
}
READERS = {ending: reader for reader, endings in _ENDINGS.items() for ending in endings.split()}

# Files to read, with an error in the place of each folder that cannot be listed.
Listing = Sequence[File | InputError]


def read_paths(
    paths: Sequence[str | Path], fields: Fields, on_error: str | None, ignored: Collection[Path]
) -> Reading:
    skipped: list[str] = []
    found = False
    with listed(paths, fields, ignored) as files:
        for item in read_files(files, fields, on_error, skipped):
            found = True
            yield item
    report_skipped(skipped, found)


@contextmanager
def listed(
    paths: Sequence[str | Path], fields: Fields, ignored: Collection[Path]
) -> Iterator[Listing]:
    with ExitStack() as stack:
        yield _without_companions(list_files(paths, fields, stack), ignored)


def read_files(files: Listing, fields: Fields, on_error: str | None, skipped: list[str]) -> Reading:
    """Why a file is skipped is added to `skipped`."""
    citations = _Citations(files, fields)
    for file in citations.last(files):
        try:
            if isinstance(file, InputError):
                raise file
            item = None
            for item in _read_file(file, fields):
                yield citations.label(item) if file.ending == ".pdf" else item
            if item is None:
                warn(f"{file.name} holds no documents.")
        except InputError as error:
            named = isinstance(file, File) and not file.in_folder
            foreign = isinstance(file, File) and file.ending not in READERS
            if (named and on_error != "skip") or (on_error == "stop" and not foreign):
                raise
            skipped.append(str(error))


def report_skipped(skipped: Sequence[str], found: bool) -> None:
    """For the end of a run, where a long one does not bury it."""
    for problem in skipped:
        warn(f"Skipped {problem}")
    if skipped and not found:
        raise InputError(f"No file could be read. The first: {skipped[0]}")


def are_paired(files: Listing) -> bool:
    """Whether there may be PDFs with their ThermoML files, which must be read together."""
    return {".pdf", ".xml"} <= {file.ending for file in files if isinstance(file, File)}


def _read_file(file: File, fields: Fields) -> Reading:
    if file.ending not in READERS and (file.ending or file.in_folder):
        raise file.error("this type of file is not read. Save it as .txt, .pdf, .docx or .csv.")
    reader = import_module(f"keyspan.readers.{READERS.get(file.ending, 'plain')}")
    with named_errors(file):
        for item in reader.read(file, fields):
            try:
                yield check_length(item) if isinstance(item, Document) else item
            except InputError as error:
                raise file.error(str(error)) from None


def _without_companions(files: Listing, ignored: Collection[Path]) -> Listing:
    """A file of labels is read with its text, not by itself."""
    paths = [file.path for file in files if isinstance(file, File)]
    taken = [*ignored, *(one for path in paths for one in plain.companions(path) if one.is_file())]
    unwanted = {path.resolve() for path in taken}
    return [one for one in files if not isinstance(one, File) or one.path.resolve() not in unwanted]


class _Citations:
    """The ThermoML files beside PDFs. One with a PDF's DOI gives that PDF its keyphrases."""

    def __init__(self, files: Listing, fields: Fields) -> None:
        self._by_doi: dict[str, tuple[File, Document]] = {}
        self._paired: set[File] = set()
        if are_paired(files):
            for file in (one for one in files if isinstance(one, File) and one.ending == ".xml"):
                with suppress(InputError):  # reported when the file's own turn comes
                    (citation,) = _read_file(file, fields)
                    assert isinstance(citation, Document)
                    # The archive names each file after the end of its DOI.
                    self._by_doi[(citation.doi or file.path.stem).lower()] = file, citation

    def last(self, files: Listing) -> Iterator[File | InputError]:
        """The files in order, but citations at the end, and only those without a PDF."""
        waiting = {file: None for file, _ in self._by_doi.values()}
        yield from (file for file in files if file not in waiting)
        yield from (file for file in waiting if file not in self._paired)

    def label(self, article: Document | InputError) -> Document | InputError:
        if isinstance(article, InputError):
            return article
        doi = article.doi.lower()
        match = self._by_doi.get(doi) or self._by_doi.get(doi.partition("/")[2])
        if match is None:
            return article
        file, citation = match
        self._paired.add(file)
        return replace(article, keyphrases=citation.keyphrases, fields=citation.fields)
